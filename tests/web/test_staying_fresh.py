"""A tab that is left open: its lists, its news and its notices."""

import re

from playwright.sync_api import expect

from domain.values.errors import Code
from domain.values.reasons import Reason
from tests import ROOT
from tests.harness import Party
from tests.web.visitor import NETWORK_NOISE, PHONE

DELETE_ME = "mutation { deleteMe { erasedAt } }"


def test_my_matches_follow_an_end_a_rematch_a_cancel_a_removal_and_an_erasure(site, visit):
    running = Party(site, "cups")
    player, rival = running.players
    cancelled, lost = (Party(site, game, 3, present=1) for game in ("glamour", "wishes"))
    for table in (cancelled, lost):
        player.command("joinMatch", inviteCode=table.code)
    mia = visit(site, viewport=PHONE).sign_in(player)
    rows = mia.page.locator(".matches").first.locator("li")

    def tag_of(game):
        return rows.filter(has_text=game).first.locator(".tag")

    expect(tag_of("Glamour")).to_have_text("Not started")
    cancelled.host.command("cancelMatch", matchId=cancelled.id)
    expect(tag_of("Glamour")).to_have_text("Called off")
    lost.host.command("removePlayer", input_type="SeatInput", matchId=lost.id, seat=1)
    expect(tag_of("300 Wishes")).to_have_count(0)
    mia.sees("You no longer have a seat", within="#news")
    rival.command("resign", matchId=running.id)
    expect(tag_of("Cups")).to_have_text("Came 1st")
    rival.command("rematch", matchId=running.id)
    mia.sees("Player 1 wants a rematch of Cups!", within=".welcome")
    mia.check_access()

    mia.open(f"match/{running.id}").sees("Player 1", within=".seats")
    rival.ask(DELETE_ME)
    mia.comes_back_to_the_tab()
    mia.sees("Player 2", within=".seats")  # Her seat's number stands in for her name.
    expect(mia.page.locator("main")).not_to_contain_text("Player 1")


def test_news_from_a_referee_reaches_any_screen_and_waits_while_she_is_away(site, visit):
    table, referee = Party(site, "cups"), site.with_role("referee")
    mia = visit(site, viewport=PHONE).sign_in(table.host, f"match/{table.id}")
    referee.match(table.id, "table { summary }", wholeTruth=True)
    mia.sees("A referee has looked at the secrets in your Cups match.", within="#news")
    mia.press("OK")
    complaint = {"matchId": table.id, "version": 2, "reason": "Odd."}
    dispute = table.players[1].command("openDispute", "id", "OpenDisputeInput", **complaint)
    mia.sees("A player has asked a referee to look", within="#news")

    mia.page.goto("about:blank")
    ruling = {"disputeId": dispute["id"], "verdict": "VOIDED", "reason": "Agreed."}
    referee.command("resolveDispute", "id", "ResolveDisputeInput", **ruling)
    mia.open().sees("your Cups match doesn't count", within="#news")
    mia.follow("Have a look")
    mia.sees("Agreed.")
    expect(mia.page.locator("#news")).to_be_empty()


def test_a_notice_covers_nothing_and_leaves_and_the_page_outlasts_an_outage(site, visit):
    mia = visit(site, viewport=PHONE)
    mia.excuse(NETWORK_NOISE)
    mia.page.clock.install()
    mia.open().type_name("  ")
    mia.press("That's me")
    mia.sees("Please type a name first.", within="#notice")
    notice, screen = (mia.page.locator(part).bounding_box() for part in ("#notice", "main"))
    assert notice["y"] + notice["height"] <= screen["y"]
    mia.page.clock.fast_forward(20_000)
    expect(mia.page.locator("#notice")).to_be_empty()

    mia.page.route("**/graphql", lambda route: route.abort())
    mia.page.reload()
    mia.sees("Reconnecting…", within="header")
    mia.page.clock.fast_forward(120_000)
    mia.sees("This page keeps trying by itself.")
    mia.page.unroute("**/graphql")
    mia.sees("Come and play!")


def test_the_lobby_goes_on_past_twenty_tables(site, visit):
    host = site.guest("Busy")
    for _ in range(21):
        host.command("createMatch", game="cups", seats=2, visibility="PUBLIC", clockSeconds=30)
    mia = visit(site).sign_in(site.guest("Mia"))
    tables = mia.page.get_by_role("link", name="30 seconds a move")
    expect(tables).to_have_count(20)
    mia.press("Show more tables")
    expect(tables).to_have_count(21)


def test_the_page_has_words_of_its_own_for_every_refusal(site, visit):
    never_at_the_page = {"PERSISTED_QUERY_NOT_SUPPORTED", "COMMAND_ID_REUSED"}
    rows = re.findall(r"^\| `(\w+)` \| `(\w+)`", (ROOT / "docs" / "errors.md").read_text(), re.M)
    errors = [{"code": code, "reason": code} for code in Code if code not in never_at_the_page]
    errors += [{"code": code, "reason": reason} for reason, code in rows if reason in set(Reason)]
    explain = "async (all) => all.map((await import('/static/refusals.js')).explained)"
    unknown, *sentences = visit(site).open().page.evaluate(explain, [{"message": "`x`"}, *errors])
    assert len(sentences) > len(Reason)
    assert unknown not in sentences
    assert not [words for words in (unknown, *sentences) if re.search(r"[`_]|[A-Z]{3}", words)]
