"""What the table says of resigning and of each ending is what the server does."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness import Deployment, Party
from tests.harness.signing import SignedParty
from tests.web.plugin import catalogue_with_cups, example_game
from tests.web.tables import Company, hosted_by, on_a_phone
from tests.web.visitor import PHONE

A_LOSS = " It counts as a loss on the leaderboard."


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    catalogue = catalogue_with_cups(example_game("tandem", "fairtable_tandem"))
    with Deployment(tmp_path_factory.mktemp("site")) as deployment:
        yield deployment.serve(wiring={"catalogue": catalogue}, bot_delay=10**6)


def opened(visitor, table):
    earlier = visitor.page.locator("main > div").element_handle()
    visitor.open(f"match/{table.id}")
    earlier.wait_for_element_state("hidden")
    return visitor


def test_resigning_does_what_the_question_said(site, visit):
    client = site.guest("Mia")
    mia = visit(site, viewport=PHONE, has_touch=True).sign_in(client)
    for game, seats, options, promise, outcome in [
        (
            "cups",
            2,
            {"rated": True},
            f"The match ends now, and Player 1 wins.{A_LOSS}",
            "Player 1 wins!",
        ),
        ("cups", 3, {"bots": 2}, "The match ends now, and nobody wins.", "Nobody wins or loses."),
        (
            "cups",
            3,
            {"rated": False},
            "A bot plays on for you, and you finish behind everyone who stays.",
            "You resigned. A bot plays on for you.",
        ),
        (
            "tandem",
            4,
            {"rated": True},
            f"The match ends now, and Hare and Wren win. Your team, with Owl, is out too.{A_LOSS}",
            "Hare (Player 1) and Wren (Player 3) win!You resigned. That put Owl out too.",
        ),
    ]:
        opened(mia, hosted_by(client, site, game, seats, **options)).press("Resign")
        expect(mia.page.locator("dialog p")).to_have_text(promise)
        mia.press("Yes, resign")
        mia.sees(outcome, within=".prompt")
        assert not re.search(r"seat \d", mia.page.locator("body").text_content(), re.IGNORECASE)


def test_the_question_goes_with_back_and_when_it_is_no_longer_true(site, visit):
    table = Party(site, "cups", 3)
    mia = opened(visit(site, viewport=PHONE).sign_in(table.host), table)
    question = mia.page.locator("dialog[open]")
    mia.press("Resign")
    expect(question).to_contain_text("A bot plays on")
    mia.page.go_back()
    expect(question).to_have_count(0)

    opened(mia, table).press("Resign")
    expect(question).to_contain_text("A bot plays on")
    table.players[1].command("resign", matchId=table.id)
    expect(question).to_have_count(0)
    mia.press("Resign")
    expect(question).to_contain_text("The match ends now, and Player 2 wins.")


def test_both_players_are_told_of_a_forfeit_and_one_declines_the_rematch(site, visit):
    table = Party(site, "cups", rated=False)
    mia, noor = (on_a_phone(visit, site, table, player) for player in table.players)
    ruling = {"matchId": table.id, "seat": 1, "reason": "She asked."}
    site.with_role("referee").command("forfeitSeat", "__typename", "ForfeitSeatInput", **ruling)
    mia.sees("You win!Player 1 got ruled out by a referee.", within=".prompt")
    mia.sees("This match doesn't count for the leaderboard.")
    mia.sees("Forfeited", within=".podium")
    noor.sees("Player 0 wins!You got ruled out by a referee.", within=".prompt")
    noor.sees("Player 1 forfeits", within=".story")
    expect(noor.page.locator(".confetti")).to_have_count(0)
    noor.check_access()

    mia.press("Rematch")
    noor.press("No thanks")
    mia.sees("Free seat")


def test_a_match_that_a_referee_ended_or_voided_has_no_winner(site, visit):
    client, referee = site.guest("Mia"), site.with_role("referee")
    mia = visit(site, viewport=PHONE).sign_in(client)
    for ruling, moves, words in [
        ("abandonMatch", 0, "A referee ended it. Nobody wins or loses."),
        ("voidResult", 0, "A referee has voided this match, so its result won't count."),
        ("voidResult", 2, "A referee voided the result"),
    ]:
        table = hosted_by(client, site, "cups", 2).play(moves)
        referee.command(ruling, "__typename", "RefereeInput", matchId=table.id, reason="A test.")
        opened(mia, table).sees(words, within=".prompt")
        expect(mia.page.locator(".podium, .confetti")).to_have_count(0)


def test_a_signed_match_opens_in_plain_words_and_its_story_has_no_plumbing(site, visit):
    host, friend = site.guest("Mia"), site.guest("Noor")
    match = host.command("createMatch", game="cups", seats=2, signed=True)["match"]
    friend.command("joinMatch", inviteCode=match["inviteCode"])
    noor = visit(site, viewport=PHONE).sign_in(friend, f"match/{match['matchId']}")
    noor.sees("The match starts as soon as Mia has it open too.")
    SignedParty([host], match["matchId"]).start().play()
    expect(noor.page.locator(".seat.awaited")).to_have_count(1)
    noor.press("Guess 7")
    noor.sees("The match is over.", within=".story")
    heard = noor.page.locator(".story, #narrator").all_text_contents()
    assert not re.search("share|sign|commit|frozen|seat", " ".join(heard), re.IGNORECASE)


def test_right_to_left_names_keep_their_sides_in_a_sentence(site, visit):
    names = ["שרה", "ليلى", "נועה"]  # Only a comma parts the first two.
    table = Party(Company(site, site.guest("Mia"), *map(site.guest, names)), "cups", 4).play()
    headline = on_a_phone(visit, site, table, table.host).page.locator(".headline h2")
    expect(headline).to_contain_text("Waiting for")
    lefts = headline.evaluate(
        """(heading, names) => names.map((name) => {
            const [text, range] = [heading.firstChild, new Range()];
            range.setStart(text, text.data.indexOf(name));
            range.setEnd(text, text.data.indexOf(name) + name.length);
            return range.getBoundingClientRect().left;
        })""",
        names,
    )
    assert lefts[0] < lefts[1]
