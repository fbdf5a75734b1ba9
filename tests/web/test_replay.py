"""The replay and its disputes, by a finger on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness import Party
from tests.harness.signing import SignedParty
from tests.web.visitor import PHONE

API_TALK = re.compile(
    r"\b[Ss]eat \d|\b[A-Z]+_[A-Z_]+\b|[`{}]|\bversion \d|\bshare \d|undefined|null"
)


@pytest.fixture(scope="module")
def table(site):
    return Party(site, firstSeat=0).finish()


@pytest.fixture
def phone(site, visit):
    return lambda client, address, **options: visit(
        site, viewport=PHONE, has_touch=True, **options
    ).sign_in(client, address)


def button(visitor, name):
    return visitor.page.get_by_role("button", name=name)


def settles(visitor):
    """The verdict and the chart come late, and would move a control from under her finger."""
    visitor.sees("found nothing wrong", within=".judgement")
    visitor.page.locator(".chart").wait_for()


def test_five_quick_taps_move_five_entries_while_the_server_is_slow(table, phone):
    mia = phone(table.host, f"replay/{table.id}/3")
    settles(mia)
    held = []
    mia.page.route("**/graphql", lambda route: held.append(route))
    spot = mia.tap(button(mia, "Next entry"))
    for _ in range(4):
        mia.tap_again(spot)
    expect(mia.page.get_by_role("slider")).to_have_value("8")
    mia.page.route("**/graphql", lambda route: route.continue_())
    for route in held:
        route.continue_()
    mia.sees("Entry 8 of", within=".entry")


def test_the_link_to_an_entry_is_shown_and_copied(site, table, phone):
    mia = phone(
        table.host, f"replay/{table.id}/4", permissions=["clipboard-read", "clipboard-write"]
    )
    settles(mia)
    mia.tap(button(mia, "Link to this entry"))
    link = f"{site.url}/#/replay/{table.id}/4"
    expect(mia.page.get_by_label("The link is copied.")).to_have_value(link)
    assert mia.page.evaluate("navigator.clipboard.readText()") == link


def test_a_dispute_stays_with_its_entry_and_once_sent_shows_no_earlier_refusal(table, phone):
    mia = phone(table.host, f"replay/{table.id}/3")
    settles(mia)
    mia.tap(mia.page.get_by_text("Dispute this entry"))
    words = mia.page.get_by_label("What is wrong with entry 3?")
    words.fill("   ")
    mia.tap(button(mia, "Send it to a referee"))
    mia.sees("say what is wrong", within="[role=alert]")

    words.fill("I spun a four.")
    mia.tap(button(mia, "Next entry"))
    mia.sees("You began this on entry 3, and are now looking at entry 4.")
    mia.tap_again(mia.tap(button(mia, "Send it to a referee")))
    mia.sees("Awaits a referee", within=".disputes")
    expect(mia.page.locator("[role=alert] p")).to_have_text(
        "Your dispute about entry 3 is with the referees."
    )
    disputes = table.host.match(table.id, "disputes { version reason }")["disputes"]
    assert disputes == [{"version": 3, "reason": "I spun a four."}]


def test_an_open_replay_learns_of_a_forfeit_and_a_voiding_and_says_who_ruled(site, phone):
    table, referee = Party(site, "cups"), site.with_role("referee")
    mia = phone(table.host, f"replay/{table.id}")
    mia.sees("Not over yet", within=".judgement")
    ruling = {"matchId": table.id, "reason": "She peeked."}
    referee.command("forfeitSeat", "__typename", "ForfeitSeatInput", seat=1, **ruling)
    mia.comes_back_to_the_tab()
    mia.sees("Player 1 got ruled out by a referee.", within=".judgement")
    mia.sees("Official, as a referee", within=".entry")
    mia.sees("She peeked.", within=".entry")

    referee.command("voidResult", "voided", "RefereeInput", matchId=table.id, reason="Both did.")
    mia.comes_back_to_the_tab()
    mia.sees("A referee voided the result", within=".judgement")
    mia.sees("Both did.", within=".disputes")


def test_every_entry_of_a_signed_match_is_told_in_plain_words_with_whose_word_it_is(site, phone):
    table = SignedParty.invited(site, "cups", firstSeat=0).start().play()
    signed = table.latest["version"]
    table.players[1].command("resign", matchId=table.id)
    mia = phone(table.host, f"replay/{table.id}/1")
    mia.sees("The players' own signatures are right, 3 times.", within=".by-browser")
    told = {}
    for version in range(1, signed + 2):
        mia.page.get_by_role("slider").fill(str(version))
        mia.sees(f"Entry {version} of", within=".entry")
        told[version] = mia.page.locator("main").inner_text()
    assert [found for text in told.values() for found in API_TALK.findall(text)] == []
    assert "Player 1 sits down." in told[2]
    assert "Signed by the player. This browser checked the signature." in told[signed]
    assert "Not signed by the player" in told[signed + 1]
