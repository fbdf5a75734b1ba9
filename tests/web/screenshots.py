"""`python -m tests.web.screenshots [FOLDER [PATTERN]]` retakes docs/screenshot.png.

Given a folder, it saves every screen there instead, as a phone and a tablet show it, held either
way, or those whose names match. It names the controls that are too small for a finger.
"""

import re
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from domain.game.chance import Seed
from tests.harness import Deployment
from tests.harness.matches import Party
from tests.stores.node import ROOT
from tests.web.family import Family
from tests.web.plugin import catalogue_with_cups, example_game
from tests.web.speech import Speech
from tests.web.tables import Company, play_until
from tests.web.visitor import PHONE, SIDEWAYS, SMALL_TARGETS, TABLET, WIDE_TABLET, Visitor, launched

NAMES = ("Mia", "Noor", "Zoë", "Grandpa")
SIZES = {"phone": PHONE, "sideways": SIDEWAYS, "tablet": TABLET, "wide": WIDE_TABLET}


@contextmanager
def serving():
    catalogue = catalogue_with_cups(example_game("tandem", "fairtable_tandem"))
    wiring = {"catalogue": catalogue, "new_seed": lambda: Seed(bytes(range(32)))}
    with TemporaryDirectory() as folder, Deployment(Path(folder)) as deployment:
        yield deployment.serve(wiring=wiring)


def seated(server, game, seats, **options):
    return Party(Company(server, *map(server.guest, NAMES[:seats])), game, seats, **options)


def readme_picture(browser, server, path):
    table = seated(server, "friends-forever", 4, firstSeat=0)
    play_until(table, "spin", after=22)
    small_enough = {"viewport": {"width": 1280, "height": 815}, "device_scale_factor": 0.8}
    visitor = Visitor(browser, server, **small_enough)
    visitor.sign_in(table.mover, f"match/{table.id}")
    visitor.awaits_turn()
    visitor.page.evaluate("document.fonts.ready")
    visitor.page.screenshot(path=path)


def every_screen(browser, server, folder, pattern=""):
    def visit(client=None, address=""):
        visitor = Visitor(browser, server, has_touch=True)
        Speech(visitor)  # With a voice, the page offers to read aloud.
        return visitor.sign_in(client, address) if client else visitor.open(address)

    def save(visitor, name, ready):
        visitor.page.locator("main:not([inert])").locator(ready).first.wait_for()
        if not re.search(pattern, name):
            return
        for size, viewport in SIZES.items():
            visitor.page.set_viewport_size(viewport)
            visitor.page.evaluate("scrollTo(0, 0)")
            visitor.page.screenshot(path=folder / f"{name}-{size}.png", full_page=True)
            for control in visitor.page.evaluate(SMALL_TARGETS):
                print(f"Too small in {name}-{size}: {control[:120]}")
        assert visitor.complaints() == []

    save(visit(), "start", ".game")
    save(visit(address="account"), "sign-in", "form")
    save(visit(address="check"), "check", ".drop")
    save(visit(address="nowhere"), "problem", "text=no such page")
    stages = {
        "friends-forever": (4, [("spin", 9), ("give", 0)]),
        "glamour": (4, [("go", 0), ("wear", 30), ("visit", 0)]),
        "wishes": (4, [("write", 0), ("give", 0), ("rank", 0), ("share", 6)]),
        "tandem": (4, [("lay", 6)]),
        "cups": (3, [("guess", 0)]),
    }
    for game, (seats, moments) in stages.items():
        terms = {"visibility": "PRIVATE" if game == "wishes" else "PUBLIC"}
        table = seated(
            server, game, seats, clockSeconds=600 if game == "glamour" else None, **terms
        )
        for notation, after in moments:
            if play_until(table, notation, after) and re.search(pattern, f"{game}-{notation}"):
                visitor = visit(table.mover, f"match/{table.id}")
                visitor.awaits_turn()
                visitor.place_cards()
                save(visitor, f"{game}-{notation}", ".move")
                visitor.context.close()
        table.finish()
        visitor = visit(table.host, f"match/{table.id}")
        save(visitor, f"{game}-end", ".podium")
        middle = table.latest["version"] * 2 // 3
        save(visitor.open(f"replay/{table.id}/{middle}"), f"{game}-replay", ".chart")
        if game == "friends-forever":
            disputed, player = {"matchId": table.id, "version": middle}, visitor
            reason = "I spun a 4, but I think my princess only moved three spaces."
            table.host.command("openDispute", "id", "OpenDisputeInput", reason=reason, **disputed)

    referee = visit(server.with_role("referee"), "desk")
    save(referee, "desk", "text=Friends Forever")
    referee.follow("Friends Forever")
    save(referee, "ruling", ".chart")

    save(referee.open("desk/matches"), "desk-matches", ".matches")
    save(referee.open("desk/players"), "desk-players", "text=name, tag or id")
    admin = visit(server.with_role("admin"), f"desk/players/{table.host.id}")
    save(admin, "desk-player", ".banning")

    waiting = seated(server, "glamour", 4, present=2, visibility="PUBLIC")
    host = visit(waiting.host, f"match/{waiting.id}")
    save(host, "waiting-room", ".chairs")
    host.press("Cancel the match")
    save(host, "question", ".chairs")
    save(visit(address=f"join/{waiting.code}"), "invitation", ".chairs")
    save(player.open(), "lists", "text=free seats")
    save(player.open("new/wishes"), "new-match", ".choices")
    save(player.open("leaderboard"), "leaderboard", "table")
    save(player.open("people"), "people", ".people")
    save(player.open("quick"), "quick-match", "a.choice")
    save(player.open("quick/glamour"), "seeking", ".banner")
    save(player.open("account"), "account", "text=Delete me")

    family = Family(shared := visit()).add(*NAMES)
    save(shared, "who", ".profiles")
    save(shared.open(), "family-home", ".whos-playing")
    shared.open("account").press("Show my code")
    save(shared, "code", ".qr-code")
    save(shared.open("together/wishes"), "together", ".choices")
    shared.press("Read aloud")
    family.start("300 Wishes")
    save(shared, "curtain", ".curtain")
    family.takes_it("Mia")
    save(shared, "family-wishes", ".move")
    family.start("Glamour")
    shared.page.locator(".curtain, .table").wait_for()
    if shared.page.locator(".curtain").count():
        shared.press("I'm ")
    save(shared, "family-glamour", ".move")


if __name__ == "__main__":
    with launched() as browser, serving() as server:
        if sys.argv[1:]:
            Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
            every_screen(browser, server, Path(sys.argv[1]), *sys.argv[2:])
        else:
            readme_picture(browser, server, ROOT / "docs" / "screenshot.png")
