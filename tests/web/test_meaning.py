"""At the table, the page does what she meant and shows what matters."""

import re

import pytest
from playwright.sync_api import expect

from domain.game.chance import Seed
from tests.harness import Deployment, Party
from tests.web.tables import (
    hosted_by,
    legal_moves,
    on_a_phone,
    play_as,
    play_until,
)
from tests.web.visitor import SIDEWAYS


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Its dice are fixed, so every match reaches the positions that the tests need."""
    with Deployment(tmp_path_factory.mktemp("site")) as deployment:
        yield deployment.serve(wiring={"new_seed": lambda: Seed(bytes(range(32)))})


def button(visitor, name):
    return visitor.page.get_by_role("button", name=name)


def in_full_view(visitor, *selectors):
    for selector in selectors:
        expect(visitor.page.locator(selector).first).to_be_in_viewport(ratio=0.99)


def test_a_typed_wish_outlives_a_reload_goes_in_with_ready_and_is_told_in_its_words(site, visit):
    table = Party(site, "wishes", 3, options={"rounds": 2})
    mia, noor = (on_a_phone(visit, site, table, player) for player in table.players[:2])
    mia.sees("Round 1 of 2")
    mia.page.get_by_label("What do you wish for?").fill("A pony")
    noor.page.get_by_label("What do you wish for?").fill("A kite")
    mia.page.reload()
    expect(mia.page.get_by_label("What do you wish for?")).to_have_value("A pony")
    button(mia, "I'm ready").tap()
    mia.sees("Clover is ready.", within=".story")
    mia.sees("Clover adds “A pony” to the deck.", within=".story")
    assert "written wish" not in mia.page.locator("body").text_content()

    for words in ("A boat", "A drum"):
        play_as(table, table.players[2], "write", text=words)
    noor.sees("The blank cards ran out before “A kite” got one.")
    assert "pony" not in noor.page.locator("body").text_content()


def test_picks_outlive_a_reload_and_a_double_tap_shares_nothing(site, visit):
    table = Party(site, "wishes", 3)
    play_until(table, "rank")
    for player in table.players[1:]:
        play_as(table, player, legal_moves(table, player)[0])
    mia = on_a_phone(visit, site, table, table.host)
    mia.tap_again(mia.tap(mia.page.locator(".slot").first))
    picked = mia.page.locator(".slot[aria-pressed=true]")
    expect(picked).to_have_count(1)
    mia.page.reload()
    expect(picked).to_have_count(1)

    mia.page.locator(".slot").first.tap()
    mia.place_cards()
    mia.page.evaluate("scrollTo(0, 0)")
    keep = button(mia, "Keep this ranking").bounding_box()
    x, y = keep["x"] + keep["width"] / 2, keep["y"] + keep["height"] / 2
    mia.page.touchscreen.tap(x, y)  # Where it sticks to the screen, with no scrolling to it.
    share = button(mia, "Share your ranking")
    expect(share).to_be_visible()
    mia.awaits_answer()
    assert 0 < y - share.bounding_box()["y"] < share.bounding_box()["height"]
    mia.tap_again((x, y))
    mia.page.get_by_label("Tell them why").fill("I love ponies")
    share.tap()
    mia.sees("I love ponies", within=".diary")


def test_a_rounds_result_waits_for_her_and_the_podium_comes_into_view(site, visit):
    table = Party(site, "wishes", 3, options={"rounds": 2})
    play_until(table, "share")
    mia = on_a_phone(visit, site, table, table.host)
    mia.page.evaluate("scrollTo(0, 9999)")
    play_until(table, "give")
    play_as(table, table.players[1], legal_moves(table, table.players[1])[0])
    mia.reaches(table.latest["version"])
    mia.sees("How round 1 ended")
    mia.sees("+3 points", within=".round-result")
    in_full_view(mia, ".round-result", ".onward")
    mia.check_access()

    button(mia, "On to round 2").tap()
    mia.page.reload()
    mia.sees("Your hand")
    in_full_view(mia, ".slot", ".prompt")
    mia.page.evaluate("scrollTo(0, 9999)")
    table.finish()
    in_full_view(mia, ".verdict", ".podium")


def test_she_sees_what_she_wears_swaps_once_and_learns_which_cards_scored(site, visit):
    table = Party(site, "glamour", 3, options={"pointsToWin": 9})
    while len({move[:12] for move in legal_moves(table, table.mover) if "wear" in move}) < 2:
        table.play()
    mover = table.mover
    mia = on_a_phone(visit, site, table, mover)
    mia.sees("Race to 9 points.")
    expect(mia.page.get_by_role("list", name="You wear").get_by_role("img")).to_have_count(4)
    in_full_view(mia, ".map", "[aria-label='You wear']", ".wardrobe .move")
    mia.check_access()

    swaps = button(mia, re.compile("Wear .* instead of "))
    spot = mia.tap(swaps.first)
    mia.reaches(table.latest["version"] + 1)
    mia.tap_again(spot)
    button(mia, "Roll the die").tap()
    mia.reaches(table.latest["version"] + 2)
    moves = mover.match(table.id, "entries { nodes { move { notation } } }")["entries"]["nodes"]
    assert [entry["move"]["notation"].split()[0] for entry in moves[-2:]] == ["wear", "roll"]

    table.updates.append({"match": mover.match(table.id)})
    while max(mover.match(table.id, "scores")["scores"]) < 3:
        table.play()
    mia.reaches(table.latest["version"])
    told = mia.page.locator(".story span", has_text="at the ball, and scores").all_inner_texts()
    assert any("In fashion: the " in sentence for sentence in told)
    for sentence in told:
        points, cards = re.search(r"scores (\d|no).*?\. (.*)", sentence).groups()
        named = 4 if "All four" in cards else len(re.findall("red|yellow|green|blue", cards))
        assert named == int(points.replace("no", "0")), sentence


def test_a_phone_held_sideways_shows_each_board_beside_its_moves(site, visit):
    client = site.guest("Mia")
    mia = visit(site, viewport=SIDEWAYS, has_touch=True).sign_in(client)
    for game, sights in {
        "glamour": [".map", ".chance > .icon", ".move", ".wardrobe"],
        "friends-forever": [".map", ".chance > .icon", ".move"],
        "wishes": [".blanks", ".move.gold"],
    }.items():
        mia.open(f"match/{hosted_by(client, site, game, 3, firstSeat=0).id}")
        expect(mia.page).to_have_title(re.compile(game.split("-")[0], re.IGNORECASE))
        in_full_view(mia, *sights)
        assert mia.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_friends_talk_at_the_table_and_either_may_mute(site, visit):
    table = Party(site, "friends-forever")
    mia, noor = (on_a_phone(visit, site, table, player) for player in table.players)
    first, second, *_ = (each["text"] for each in table.host.ask("{ phrases { text } }")["phrases"])
    button(mia, "Say something").tap()
    mia.check_access()
    button(mia, first).tap()
    noor.sees(f"Cinderella: {first}", within=".heard")
    noor.sees(f"Cinderella says: {first}", within="#narrator")
    expect(mia.page.locator(".heard li")).to_have_count(1)

    button(noor, "Mute").tap()
    button(mia, "Say something").tap()
    button(mia, second).tap()
    mia.sees(second, within=".heard")
    noor.page.reload()
    noor.sees("Table talk is muted.")
    expect(noor.page.locator(".talk li")).to_have_count(0)
    button(noor, "Unmute").tap()
    noor.sees(second, within=".heard")
