"""The page tells a child what concerns her, keeps what she began, and fits her hands."""

import re

import pytest
from playwright.sync_api import expect

from domain.game.chance import Seed
from domain.streams.notices import NoticeKind
from tests.harness import Deployment, Party, eventually
from tests.harness.company import arrange, ban, invite
from tests.web.plugin import catalogue_with_cups
from tests.web.tables import hosted_by, on_a_phone, play_as, play_until
from tests.web.visitor import PHONE, SIDEWAYS, SMALL_TARGETS, TABLET, WIDE_TABLET

HOLD_BOTS_BACK = """() => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (message) {
        if (message.includes("addBot")) window.release = () => send.call(this, message);
        else send.call(this, message);
    };
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Its dice are fixed, so every match reaches the positions that the tests need."""
    wiring = {"catalogue": catalogue_with_cups(), "new_seed": lambda: Seed(bytes(range(32)))}
    with Deployment(tmp_path_factory.mktemp("site")) as deployment:
        yield deployment.serve(wiring=wiring)


def fits(visitor, *selectors):
    """These are in full view, and every control is big enough for a finger."""
    for selector in selectors:
        expect(visitor.page.locator(selector).last).to_be_in_viewport(ratio=0.99)
    assert visitor.page.evaluate(SMALL_TARGETS) == []


def test_news_and_turns_reach_her_on_any_screen(site, visit):
    client, friend, referee = site.guest("Mia"), site.guest("Noor"), site.with_role("referee")
    mia = visit(site, viewport=PHONE).sign_in(client, "leaderboard")
    kinds = """async () => {
        const { WORDS, TOLD_ELSEWHERE } = await import("/static/parts/news.js");
        return [...Object.keys(WORDS), ...Object.keys(TOLD_ELSEWHERE)];
    }"""
    assert sorted(mia.page.evaluate(kinds)) == sorted(NoticeKind)
    expect(mia.page.locator("#news")).to_be_empty()

    terms = {"game": "cups", "seats": 2, "clockSeconds": 600}
    match = client.command("createMatch", **terms)["match"]
    match_id = match["matchId"]
    invite(client, match_id, friend)
    friend.command("declineSeat", matchId=match_id)
    mia.sees("A friend can't play in your Cups match", within="#news")
    friend.command("joinMatch", inviteCode=match["inviteCode"])
    mia.sees("Your Cups match has started.", within="#news")
    mia.sees("It's your turn in Cups! The clock is running.", within="#summons")
    expect(mia.page).to_have_title("It's your turn in Cups! · Leaderboard · Fairtable")
    fits(mia, "#summons a")
    mia.follow("Go there")
    expect(mia.page.locator("#summons .panel, #news .panel")).to_have_count(0)

    mia.follow("Look back")
    mia.sees("Replay of Cups")
    ruling = {"matchId": match_id, "seat": 0, "reason": "She asked."}
    referee.command("forfeitSeat", "__typename", "ForfeitSeatInput", **ruling)
    mia.sees("Your Cups match is over.", within="#news")
    fits(mia, "#news button")
    mia.press("Next")
    mia.sees("You no longer have a seat in your Cups match.", within="#news")

    cancelled = Party(site, "glamour", 3, present=1)
    client.command("joinMatch", inviteCode=cancelled.code)
    cancelled.host.command("cancelMatch", matchId=cancelled.id)
    mia.sees("Your Glamour match was called off", within="#news")
    ended = hosted_by(client, site, "cups", 2)
    referee.command("abandonMatch", "__typename", "RefereeInput", matchId=ended.id, reason="Late.")
    mia.sees("Your Cups match was called off", within="#news")

    mia.open("people").sees("Noor")
    expect(mia.page.locator("main")).not_to_contain_text("Player 0")  # The cancelled table's host.


def test_she_is_told_that_her_ban_was_lifted(site, visit):
    table = Party(site, "cups")
    mia = on_a_phone(visit, site, table, table.host)
    mia.page.goto("about:blank")
    ban(site, table.host)
    eventually(lambda: table.players[1].match(table.id)["status"] == "FINISHED")
    site.with_role("admin").ask(
        "mutation($id: ID!) { unbanPlayer(id: $id) { id } }", id=table.host.id
    )
    mia.open(f"match/{table.id}").sees("You got banned during this match.", within=".prompt")
    mia.sees("You may play here again.", within="#news")


def test_play_now_outlives_a_reload_and_seats_bots_of_the_chosen_level(site, visit):
    client = site.guest("Mia")
    mia = visit(site, viewport=PHONE).sign_in(client)
    level = mia.page.get_by_label("How good are the bots?")
    expect(level).to_have_value("EASY")
    level.select_option("MEDIUM")
    mia.page.evaluate(HOLD_BOTS_BACK)
    mia.press("Play now: Cups")
    eventually(lambda: mia.page.evaluate("'release' in window"))
    mia.page.reload()
    mia.sees("Medium", within=".seats")
    mine = "{ myMatches { nodes { seats { botLevel } } } }"
    (match,) = eventually(lambda: client.ask(mine)["myMatches"]["nodes"])
    assert [seat["botLevel"] for seat in match["seats"]] == [None, "MEDIUM", "MEDIUM"]

    mia.press("Resign")
    mia.press("Yes, resign")
    mia.sees("You resigned.")
    mia.follow("Fairtable")
    mia.sees("Resigned", within=".matches")
    fits(mia, ".matches li")
    expect(mia.page.locator("#news")).to_be_empty()


def test_an_invite_link_survives_signing_in_and_her_choices_stay_hers(site, visit):
    table, client = Party(site, "glamour", 4, present=1), site.guest("Mia")
    mia = visit(site, viewport=PHONE).open(f"join/{table.code}")
    mia.follow("I've played here before")
    mia.page.get_by_label("Token").fill(client.token)
    mia.press("Sign in with the token")
    choices = [mia.page.get_by_label("Snow White"), mia.page.get_by_label("Sit here").last]
    for choice in choices:
        choice.check()
    site.guest("Noor").command("joinMatch", inviteCode=table.code)
    mia.comes_back_to_the_tab()
    mia.sees("Noor", within=".chairs")
    for choice in choices:
        expect(choice).to_be_checked()
    fits(mia)

    own = client.command("createMatch", game="cups", seats=3)["match"]
    invite(client, own["matchId"], zoe := site.guest("Zoe"))
    mia.open(f"match/{own['matchId']}").press("Take it back")
    expect(mia.page.get_by_text("Kept for")).to_have_count(0)
    zoe.command("joinMatch", inviteCode=own["inviteCode"])
    mia.sees("Zoe", within=".chairs")
    fits(mia, ".chairs")
    mia.press("Remove")
    expect(mia.page.get_by_text("Free seat")).to_have_count(2)
    mia.open("people").sees(re.compile(r"Taken off your table.* #\w+Block"))

    full = site.guest("Ada").command("createMatch", game="cups", seats=2, signed=True)["match"]
    client.command("joinMatch", inviteCode=full["inviteCode"])
    mia.open(f"match/{full['matchId']}").press("Leave")
    mia.sees("they can't start without you", within="dialog")
    mia.press("No, go back")
    assert client.match(full["matchId"], "mySeat")["mySeat"] == 1


def test_leaving_an_arranged_table_asks_first_since_it_calls_the_match_off(site, visit):
    client, friend = site.guest("Mia"), site.guest("Noor")
    match_id = arrange(site.with_role("service"), client, friend, signed=True)["matchId"]
    mia = visit(site, viewport=PHONE).sign_in(client, f"match/{match_id}")
    mia.press("Leave")
    mia.sees("The match is called off for everyone.", within="dialog")
    mia.press("No, go back")
    assert friend.match(match_id, "status") == {"status": "WAITING"}
    mia.press("Leave")
    mia.press("Yes, leave")
    eventually(lambda: friend.match(match_id, "status") == {"status": "ABANDONED"})


def test_a_tap_that_comes_after_the_end_is_explained(site, visit):
    table = Party(site, "cups", 3, present=1)
    mia = visit(site, viewport=PHONE).sign_in(table.host, f"match/{table.id}")
    mia.page.evaluate(HOLD_BOTS_BACK)
    mia.press("Add a bot")
    eventually(lambda: mia.page.evaluate("'release' in window"))
    table.host.command("cancelMatch", matchId=table.id)
    mia.sees("This match was called off before it began.")
    mia.page.evaluate("release()")
    mia.sees("That can't be done any more: the match has ended", within="#notice")


def test_a_half_written_dispute_and_the_desks_filters_are_kept(site, visit):
    table = Party(site, "cups").finish()
    mia = visit(site, viewport=PHONE).sign_in(table.host, f"replay/{table.id}/3")
    mia.page.get_by_text("Dispute this entry").click()
    reason = mia.page.get_by_label("What is wrong with entry 3?")
    reason.fill("I think that")
    mia.open().sees("My matches")
    mia.open(f"replay/{table.id}").page.reload()
    expect(reason).to_be_visible()
    expect(reason).to_have_value("I think that")

    referee = visit(site).sign_in(site.with_role("referee"), "desk/matches")
    referee.page.get_by_label("Group").fill("nobody")
    referee.page.get_by_label("How far it is").select_option("FINISHED")
    referee.press("Find")
    referee.sees("No match was found.")
    referee.page.reload()
    referee.sees("No match was found.")
    expect(referee.page.get_by_label("Group")).to_have_value("nobody")
    expect(referee.page.get_by_label("How far it is")).to_have_value("FINISHED")

    site.guest("Wilhelmina")
    name = referee.open("desk/players").page.get_by_label("A player's name")
    name.fill("Wilhel")
    name.press("Enter")
    referee.follow("Wilhelmina")
    expect(name).to_have_count(0)
    referee.page.go_back()
    expect(name).to_have_value("Wilhel")
    referee.sees("Wilhelmina", within=".matches")


def test_wishes_are_typed_one_after_another_and_given_to_people_by_name(site, visit):
    table = Party(site, "wishes", 3)
    mia = on_a_phone(visit, site, table, table.host)
    wish = mia.page.get_by_label("What do you wish for?")
    wish.fill("A pony")
    wish.press("Enter")
    mia.reaches(table.latest["version"] + 1)
    expect(wish).to_be_focused()
    mia.page.keyboard.type("A red kite")
    expect(wish).to_have_value("A red kite")

    for player in table.players:
        play_as(table, player, "ready")
    for_her_sister = mia.page.get_by_role("button", name="Give to Player 1")
    for card in range(3):
        for_her_sister.nth(card).tap()
    first = mia.page.locator(".wish p").first.inner_text()
    mia.sees(f"“{first}” is no longer picked.", within=".prompt")
    fits(mia, ".unpicked")
    mia.check_access()


def test_glamour_shows_the_scores_and_every_swap_and_says_why_it_ended(site, visit):
    table = Party(site, "glamour", 4, options={"pointsToWin": 30})

    def swaps_of_one_type():
        moves = table.mover.match(
            table.id, "legalMoves { ... on GlamourWear { item { itemType } } }"
        )["legalMoves"]
        types = [move["item"]["itemType"] for move in moves if move]
        return max(map(types.count, types), default=0)

    while swaps_of_one_type() < 2:
        table.play()
    mia = on_a_phone(visit, site, table, table.mover)
    fits(mia, ".score-line", ".map", ".wardrobe")
    mia.page.goto("about:blank")
    table.finish()
    mia.open(f"match/{table.id}").sees("A pile of cards ran out, so the game ended.")


def test_what_she_needs_is_in_sight_however_she_holds_the_device(site, visit):
    table = Party(site, "glamour", 4, clockSeconds=86400)
    assert play_until(table, "go")
    mia = on_a_phone(visit, site, table, table.mover)

    def always_fits(*selectors):
        for size in (PHONE, SIDEWAYS, TABLET, WIDE_TABLET):
            mia.page.set_viewport_size(size)
            fits(mia, *selectors)

    always_fits(".score-line", ".map", ".ways", ".wardrobe")
    mia.open().sees("My matches")
    always_fits(".lists > :first-child li")
    mia.open("new/glamour").sees("Set the table")
    always_fits("button.huge")


def test_friends_forever_gives_only_advice_that_she_can_take_and_explains_second_place(site, visit):
    table = Party(site, "friends-forever", 4)
    assert play_until(table, "advice")
    giver = table.mover
    play_as(table, giver, "advice")
    mia = on_a_phone(visit, site, table, giver)
    fits(mia, ".score-line", ".map", ".chance", ".receiver")
    advised = """async () => {
        const { controls } = await import("/static/games/friends-forever/controls.js");
        const { render } = await import("/static/dom.js");
        const seats = ["Belle", "Ariel"].map((name, index) =>
            ({ index, character: { key: name.toLowerCase(), name } }));
        return ["BELLE", "ARIEL", "TIANA"].map((gemAdvice) => {
            const box = document.createElement("div");
            const table = { turnStage: "GIVE", gemsOwed: 1, gemAdvice };
            const [match, edition] = [{ seats, mySeat: 0 }, { spinner: [1] }];
            render(box, controls({ match, table, edition, scene: {}, moves: [{}] }));
            return box.querySelector(".task").textContent;
        });
    }"""
    mia.sees("Give away", within=".prompt")
    mia.sees(re.compile(r"To \w+ Player \d"), within=".receiver")
    assert [words.removeprefix("Give away 1 gem. ") for words in mia.page.evaluate(advised)] == [
        "The spinner shows you, so you choose.",
        "The spinner says Ariel.",
        "The spinner shows Tiana, who isn't playing, so you choose.",
    ]
    table.finish()
    boxes = giver.match(table.id, "table { ... on FriendsForeverTable { boxes { blue } } }")
    blue = boxes["table"]["boxes"][0]["blue"]
    expect(mia.page.locator(".podium li", has_text="Cinderella")).to_contain_text(f"{blue} blue")
    fits(mia, ".podium")


def test_an_early_resignation_lists_nobody_and_the_winner_is_told_why(site, visit):
    table = Party(site, "glamour", visibility="PUBLIC")
    mia = on_a_phone(visit, site, table, table.host)
    table.players[1].command("resign", matchId=table.id)
    mia.sees("so this win doesn't count for the leaderboard.")
    mia.open("leaderboard/glamour").sees("Nobody is on the board for Glamour yet.")
