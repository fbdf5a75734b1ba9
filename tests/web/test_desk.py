"""What officials can do on the page."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.harness import Party, eventually
from tests.web.forging import swap_the_winner
from tests.web.visitor import MARKUP, PHONE


def dispute(table, reason):
    complaint = {"matchId": table.id, "version": 3, "reason": reason}
    return table.host.command("openDispute", "audit { ok }", "OpenDisputeInput", **complaint)


def test_an_open_desk_shows_a_new_dispute_and_calls_no_match_clean_on_an_old_audit(site, visit):
    referee = visit(site, viewport=PHONE).sign_in(site.with_role("referee"), "desk")
    referee.sees("No dispute is open.")
    table = Party(site).finish()
    assert dispute(table, "Hm.")["audit"]["ok"]
    referee.sees("Friends Forever, entry 3Open it to check")

    last = swap_the_winner(site.deployment, site, table.id)
    referee.page.reload()
    referee.sees(f"Something is wrongEntry {last} was changed after it was written.")
    referee.check_access()


def test_a_ruling_in_a_tab_left_open_checks_the_match_again_first(site, visit):
    table = Party(site).finish()
    dispute(table, "Hm.")
    referee = visit(site, viewport=PHONE).sign_in(site.with_role("referee"), f"replay/{table.id}")
    referee.sees("found nothing wrong", within=".judgement")
    last = swap_the_winner(site.deployment, site, table.id)
    referee.page.get_by_label("Dismiss it").check()
    referee.page.get_by_label("Why?").fill("It looked fine.")
    referee.press("Give the ruling")
    referee.sees(f"Entry {last} was changed after it was written.", within="dialog")
    referee.press("No, go back")
    expect(referee.page.get_by_label("Why?")).to_have_value("It looked fine.")
    assert (
        table.host.match(table.id, "disputes { canRule ruling { at } }")["disputes"][0]["ruling"]
        is None
    )


def test_a_referee_finds_a_players_match_then_forfeits_voids_and_ends_it(site, visit):
    table = Party(site, "cups", 3)
    table.players[1].ask('mutation { renameMe(name: "Zoë Quill") { id } }')
    official = site.with_role("referee")
    eventually(
        lambda: official.ask('{ players(name: "quill") { nodes { id } } }')["players"]["nodes"]
    )
    referee = visit(site, viewport=PHONE, has_touch=True).sign_in(official, "desk/players")
    referee.page.get_by_label("A player's name, tag or id").fill(" zoe ")
    referee.press("Find")
    referee.follow("Zoë Quill")
    referee.sees("In play")
    expect(referee.page.get_by_text("Ban this player")).to_have_count(0)
    referee.follow("Cups")
    referee.tap(referee.page.get_by_text("Step in as an official"))

    def rule(choice, consequence, yes):
        referee.page.get_by_role("radio", name=choice).check()
        referee.page.get_by_label("Your reason").fill(MARKUP)
        referee.tap_again(referee.tap(referee.page.get_by_role("button", name="Go on")))
        referee.sees(consequence, within="dialog[open]")
        referee.press(yes)
        expect(referee.page.get_by_role("radio", name=choice)).to_have_count(0)

    referee.check_access()
    rule("Make Zoë Quill", "Zoë Quill loses. A bot takes over the seat", "Yes, forfeit")
    rule("Void the result", "The match plays on, but its result won't count", "Yes, void it")
    rule("End the match", "Nobody wins, and no rating changes.", "Yes, end it")
    match = table.host.match(table.id, "status voiding { reason } seats { forfeited }")
    assert (match["status"], match["voiding"]) == ("ABANDONED", {"reason": MARKUP})
    assert [seat["forfeited"] for seat in match["seats"]] == [None, "REFEREE", None]


def test_a_match_is_found_by_its_terms_or_its_link_and_a_last_forfeit_names_the_winner(site, visit):
    table = Party(site, "glamour")
    referee = visit(site).sign_in(site.with_role("referee"), "desk/matches")
    referee.page.get_by_label("Game").select_option("glamour")
    referee.press("Find")
    expect(referee.page.locator(".matches b")).to_have_text(["Glamour"])
    referee.check_access()
    referee.page.get_by_label("A match's link").fill(f"{site.url}/#/match/{table.id}")
    referee.press("Find")
    referee.page.get_by_text("Step in as an official").click()
    referee.page.get_by_label("Make Player 0").check()
    referee.page.get_by_label("Your reason").fill("Late.")
    referee.press("Go on")
    winner = table.host.match(table.id, "seats { character { name } }")["seats"][1]["character"]
    referee.sees(f"the match ends at once. {winner['name']} wins.", within="dialog")
    referee.press("No, go back")
    assert table.host.match(table.id)["status"] == "PLAYING"


def test_an_admin_bans_a_player_for_a_week_and_lifts_the_ban(site, visit):
    player, official = site.guest(MARKUP), site.with_role("admin")

    def ban():
        return official.ask("query($id: ID!) { ban(id: $id) { until reason } }", id=player.id)[
            "ban"
        ]

    admin = visit(site, viewport=PHONE).sign_in(official)
    admin.follow("desk")
    admin.page.get_by_label("A player's name, tag or id").fill(player.id)
    admin.press("Find")
    admin.page.get_by_text("Ban this player").click()
    admin.page.get_by_label("For how long?").select_option(label="7 days")
    admin.page.get_by_label("Your reason").fill("Rude name.")
    admin.press("Go on")
    admin.sees("Every match in play is forfeited at once", within="dialog")
    assert ban() is None
    admin.press("Yes, ban")
    admin.sees("Banned until", within=".ban")
    admin.check_access()
    left = datetime.fromisoformat(ban()["until"]) - datetime.now(UTC)
    assert timedelta(days=6, hours=23) < left < timedelta(days=7, minutes=1)

    admin.press("Lift the ban")
    admin.press("Yes, lift it")
    admin.sees("may play again", within="[role=alert]")
    assert ban() is None


@pytest.mark.parametrize(
    ("role", "tabs", "may_rule"),
    [("admin", [], False), ("service", ["Players", "Matches"], True), (None, None, False)],
)
def test_each_role_is_offered_only_what_it_may_do(site, visit, role, tabs, may_rule):
    table = Party(site, "cups", visibility="PUBLIC")
    visitor = visit(site).sign_in(site.with_role(role) if role else site.guest(), "desk")
    visitor.sees("Official's desk" if role else "only for officials")
    expect(visitor.page.locator(".tabs a")).to_have_text(tabs or [])
    visitor.open(f"replay/{table.id}").sees("Was it fair?")
    expect(visitor.page.get_by_text("Step in as an official")).to_have_count(int(may_rule))
    expect(visitor.page.get_by_label("Through whose eyes?")).to_have_count(0)
