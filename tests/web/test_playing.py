"""Whole matches, played at the page."""

import json
import re

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from domain.game.chance import Seed
from service.cli.commands.verify import command as verify
from tests.harness import Party, eventually
from tests.harness.sittings import NO_OUTAGES, Time, seats, serve
from tests.web.visitor import MARKUP, PHONE

GARDEN_PATH = {
    "game": "friends-forever",
    "name": "Garden Path",
    "canvasWidth": 600,
    "canvasHeight": 240,
    "spaceRadius": 30,
    "gemCastle": {"x": 550, "y": 50},
    "spinner": [2],
    "gemsPerColour": 5,
    "track": [
        {"symbol": symbol, "x": 50 + 100 * index, "y": 180 - index % 2 * 40}
        for index, symbol in enumerate(["START", *["PLAIN"] * 4, "FINISH"])
    ],
    "friendCards": [],
    "foeCards": [],
}


def test_a_name_and_one_click_start_friends_forever_which_a_keyboard_finishes(
    site, visit, tmp_path
):
    mia = visit(site).open()
    mia.type_name("Mia")
    mia.check_access()
    mia.press("Play now: Friends Forever")
    assert mia.awaits_turn()
    mia.check_access()

    mia.page.locator(".move").first.focus()
    while mia.awaits_turn():
        expect(mia.page.locator(".move:focus")).to_have_count(1)
        mia.page.keyboard.press("Enter")
    expect(mia.page.locator(".podium li")).to_have_count(3)
    mia.sees("The match is over.", within="#narrator")
    mia.sees("This browser checked the record, and found nothing wrong.")
    mia.check_access()

    first_match = mia.match_id
    mia.follow("Watch the replay")
    mia.sees("The players' own signatures are right")
    record = mia.download("Download the record", tmp_path)
    receipts = mia.download("Download my receipts", tmp_path)
    result = CliRunner().invoke(verify, [str(record), "--receipt", str(receipts), "--json"])
    assert result.exit_code == 0, result.output
    report = json.loads(result.output)
    assert [(receipt["version"], receipt["outcome"]) for receipt in report["receipts"]] == [
        (version, "CONFIRMED") for version in range(1, report["entries"] + 1)
    ]
    assert "MatchSigned" in record.read_text()

    mia.follow("Back to the table")
    mia.press("Rematch")
    expect(mia.page.locator(".verdict")).to_have_count(0)
    assert mia.awaits_turn()
    assert mia.match_id != first_match


def test_glamour_is_finished_on_a_phone_with_a_reload_on_the_way(site, visit):
    noor = visit(site, viewport=PHONE, has_touch=True).open()
    noor.type_name("Noor")
    noor.press("Play now: Glamour")
    noor.press("Roll the die")
    roads = noor.page.locator(".target")
    expect(roads).to_have_count(4)
    at_the_fork = noor.version

    noor.page.reload()
    noor.reaches(at_the_fork)
    noor.check_access()
    roads.last.tap()
    expect(noor.page.locator(".table")).not_to_have_attribute("data-version", str(at_the_fork))
    noor.play_to_the_end()
    expect(noor.page.locator(".podium li")).to_have_count(3)
    noor.check_access()


def test_two_browsers_finish_300_wishes_and_their_words_stay_text(site, visit):
    host, friend = visit(site).open(), visit(site, viewport=PHONE)
    host.type_name(MARKUP)
    host.press("With friends: 300 Wishes")
    host.page.get_by_label("Maple").check()
    host.check_access()
    host.press("Set the table")
    friend.page.goto(host.page.get_by_label("Invite link").input_value())
    friend.sees(MARKUP)
    friend.type_name("Zoë 星")
    friend.check_access()
    friend.press("Take a seat")
    host.sees("Zoë 星")
    host.check_access()
    host.press("Add a bot")

    wish = host.page.get_by_label("What do you wish for?")
    wish.fill("<b>A pony")
    friend.press("I'm ready")
    expect(host.page.locator(".seat.awaited")).to_have_count(1)
    host.page.keyboard.type("</b>")  # The others' moves took neither her words nor her focus.
    host.page.keyboard.press("Enter")
    host.sees("<b>A pony</b>", within=".board")
    host.move()

    for turn in range(9):
        for player in (host, friend):
            assert player.awaits_turn()
            if turn < 3 and player is friend:
                player.check_access()
            if turn == 8:
                player.page.get_by_label("Tell them why").fill(MARKUP)
            player.move()
    for player in (host, friend):
        assert not player.awaits_turn()
        player.sees(MARKUP, within=".podium")
        expect(player.page.locator(".diary blockquote")).to_have_text([MARKUP, MARKUP])
        assert player.page.locator("img").count() == 0

    host.press("Rematch")
    host.sees("Kept for a friend")
    friend.sees("A friend wants to play again!")
    friend.press("Rematch")
    for player in (host, friend):
        player.sees("Round 1 of 3")
    assert host.match_id == friend.match_id


def test_a_plug_in_game_is_played_in_the_plain_view(site, visit):
    mia = visit(site).open()
    mia.type_name("Mia")
    mia.press("Play now: Cups")
    dice = mia.page.locator(".plain dd dd")
    expect(dice).to_have_text([re.compile(r"^\d$"), "Hidden", "Hidden"])
    expect(mia.page.locator(".plain dd dt")).to_have_text(["Mia (you)", "Bot 2", "Bot 3"])
    mia.sees("Dice", within=".plain dt")
    mia.check_access()
    mia.press("Guess 10")
    assert not mia.awaits_turn()
    mia.sees(f"The dice show {sum(map(int, dice.all_inner_texts()))} in all.")


def test_an_operators_edition_is_drawn_from_its_coordinates_and_moves_are_acted_out(
    embedded, visit, tmp_path
):
    (folder := tmp_path / "editions").mkdir()
    (folder / "garden.json").write_text(json.dumps(GARDEN_PATH))
    server = embedded.serve(editions_dir=folder)
    table = Party(server, edition="garden", firstSeat=0)
    lively = visit(server, reduced_motion="no-preference").sign_in(table.host, f"match/{table.id}")
    still = visit(server).sign_in(table.players[1], f"match/{table.id}")
    for visitor in (lively, still):
        visitor.reaches(2)
        visitor.page.evaluate("""() => {
            window.stops = [];
            const note = (changes) => stops.push(...changes.map(({ target }) => target.dataset.at));
            const steps = { subtree: true, attributeFilter: ["data-at"] };
            new MutationObserver(note).observe(document.querySelector(".board"), steps);
        }""")
    lively.press("Spin")

    def columns_visited(visitor):
        visitor.reaches(3)
        return {float(stop.split()[0]) for stop in visitor.page.evaluate("stops")} - {50}

    assert columns_visited(lively) == {150, 250}
    assert columns_visited(still) == {250}
    expect(still.page.get_by_role("img", name="The spinner shows 2")).to_be_visible()


@pytest.mark.parametrize(
    ("game", "sights"),
    [
        ("friends-forever", [".whirling", ".flying", ".drawn-card.friend", ".drawn-card.foe"]),
        ("glamour", [".tumbling", ".drawn-card:has([role=img])", ".drawn-card:has(span)"]),
    ],
)
def test_spins_rolls_gems_and_cards_are_shown_as_they_happen(embedded, visit, game, sights):
    server = embedded.serve(wiring={"new_seed": lambda: Seed(bytes(32))})
    table = Party(server, game, 4)
    mia = visit(server, viewport=PHONE, reduced_motion="no-preference")
    mia.sign_in(table.host, f"match/{table.id}").reaches(4)
    mia.page.evaluate(
        """(sights) => {
            const wait = setTimeout;
            // Only the pauses between effects: the longer timers watch the connection.
            window.setTimeout = (then, ms) => wait(then, ms > 2000 ? ms : 0);
            window.unseen = sights;
            const look = () => (unseen = unseen.filter((sight) => !document.querySelector(sight)));
            new MutationObserver(look).observe(document.body, { subtree: true, childList: true });
        }""",
        sights,
    )
    while unseen := mia.page.evaluate("unseen"):
        assert table.latest["waitingFor"], f"The match ended without {unseen}."
        mia.reaches(table.play().latest["version"])


def test_the_clock_counts_down_and_a_player_who_was_away_takes_her_seat_back(embedded, visit):
    time = Time()
    server = serve(embedded, time, bot_delay=10**6, **NO_OUTAGES)
    table = Party(server, "wishes", 3, clockSeconds=600)
    mia = visit(server).sign_in(table.host, f"match/{table.id}")
    clock = mia.page.locator(".prompt").get_by_role("timer")
    expect(clock).to_have_text(re.compile(r"^(10:0\d|[5-9]:\d\d) left$"))
    expect(clock).not_to_have_text(clock.inner_text())

    eventually(lambda: time.jump(100) or seats(table, "away")[0])
    mia.sees("Time is up, so a bot moves for Clover.", within=".story")
    mia.press("I'm back")
    mia.sees("Clover is back.", within=".story")
