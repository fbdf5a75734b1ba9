"""Whether her rival is there, in the waiting room and at the table."""

import pytest
from playwright.sync_api import expect

from service.players import subscriptions
from tests.harness import Party
from tests.web.tables import on_a_phone
from tests.web.visitor import PHONE


@pytest.fixture(autouse=True)
def _nobody_lingers(monkeypatch):
    monkeypatch.setattr(subscriptions, "LINGER_SECONDS", 0)


def test_she_sees_who_is_there_before_and_during_play_and_bots_get_no_mark(site, visit):
    table = Party(site, seats=3, present=2, firstSeat=1)
    mia = visit(site, viewport=PHONE).sign_in(table.host, f"match/{table.id}")
    marks = mia.page.locator(".presence")
    expect(marks).to_have_text(["Not here"])
    noor = visit(site).sign_in(table.players[1], f"match/{table.id}")
    expect(marks).to_have_text(["Here"])

    table.updates.append(table.host.command("addBot", matchId=table.id))
    mia.reaches(table.latest["version"])
    expect(marks).to_have_text(["Here"])
    mia.check_access()
    noor.open("leaderboard")
    expect(marks).to_have_text(["Not here"])
    mia.sees("Player 1 isn't here just now.", within=".prompt")


def test_a_spectator_is_not_told_who_is_there(site, visit):
    table = Party(site, visibility="PUBLIC")
    mia = on_a_phone(visit, site, table, table.host)
    watcher = on_a_phone(visit, site, table, site.guest())
    expect(mia.page.locator(".presence")).to_have_text(["Not here"])
    watcher.sees("You are watching.")
    expect(watcher.page.locator(".presence")).to_have_count(0)
    expect(watcher.page.locator("#notice")).to_be_empty()
