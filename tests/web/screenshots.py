"""`python -m tests.web.screenshots [FOLDER]` retakes docs/screenshot.png.

Given a folder, it saves every screen there instead, at desktop, phone and sideways size.
"""

import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from domain.game.chance import Seed
from tests.harness import Deployment
from tests.harness.matches import Party
from tests.stores.node import ROOT
from tests.web.plugin import catalogue_with_cups, example_game
from tests.web.tables import Company, play_until
from tests.web.visitor import DESKTOP, PHONE, SIDEWAYS, Visitor, launched

NAMES = ("Mia", "Noor", "Zoë", "Grandpa")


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


def every_screen(browser, server, folder):
    def visit(client=None, address=""):
        visitor = Visitor(browser, server)
        return visitor.sign_in(client, address) if client else visitor.open(address)

    def save(visitor, name, ready):
        visitor.page.locator("main:not([inert])").locator(ready).first.wait_for()
        for width, viewport in (("desktop", DESKTOP), ("phone", PHONE), ("sideways", SIDEWAYS)):
            visitor.page.set_viewport_size(viewport)
            visitor.page.screenshot(path=folder / f"{name}-{width}.png", full_page=True)
        assert visitor.console == []

    save(visit(), "start", ".game")
    save(visit(address="account"), "sign-in", "form")
    stages = {
        "friends-forever": (3, [("spin", 9), ("give", 0)]),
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
            if play_until(table, notation, after):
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

    waiting = seated(server, "glamour", 4, present=2, visibility="PUBLIC")
    save(visit(waiting.host, f"match/{waiting.id}"), "waiting-room", ".chairs")
    save(visit(address=f"join/{waiting.code}"), "invitation", ".chairs")
    save(player.open(), "lists", "text=free seats")
    save(player.open("new/wishes"), "new-match", ".choices")
    save(player.open("leaderboard"), "leaderboard", "table")
    save(player.open("account"), "account", "text=Delete me")


if __name__ == "__main__":
    with launched() as browser, serving() as server:
        if sys.argv[1:]:
            Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
            every_screen(browser, server, Path(sys.argv[1]))
        else:
            readme_picture(browser, server, ROOT / "docs" / "screenshot.png")
