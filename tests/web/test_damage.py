"""Whatever is damaged, the page names the trouble, and takes a dispute and a ruling."""

import json
import re
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.harness.damage import DAMAGES, FORGED_WORDS, Case, impossible_effect, server_for_damage
from tests.web.visitor import PHONE, Visitor

TROUBLES = {
    "the seed": "secret behind the dice",
    "a dispute": "another note on this match is damaged",
    "a look": "another note on this match is damaged",
    "a late move": "another note on this match is damaged",
    "a ruling's words": "was changed afterwards",
    "the index": "list of results doesn't agree",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with server_for_damage(tmp_path_factory.mktemp("site")) as server:
        yield server


@pytest.fixture(scope="module")
def people(browser, site):
    """A player and a referee, who stay signed in, since opening a browser profile takes long."""
    clients = site.guest("Noor"), site.with_role("referee")
    visitors = [Visitor(browser, site, viewport=PHONE).sign_in(client) for client in clients]
    yield clients, visitors
    for visitor in visitors:
        visitor.context.close()


@pytest.mark.parametrize("finished", [False, True], ids=["running", "finished"])
@pytest.mark.parametrize("game", ["friends-forever", "glamour", "wishes"])
@pytest.mark.parametrize("what", DAMAGES)
def test_the_page_names_the_trouble_and_takes_a_dispute_and_a_ruling(
    site, people, what, game, finished
):
    (player, official), (noor, referee) = people
    case = Case.of(site, game, finished=finished, second=player, referee=official)
    version = case.suffer(DAMAGES[what][0])
    for visitor in (noor, referee):
        visitor.console.clear()

    def look(visitor):
        visitor.open(f"replay/{case.table.id}")
        expect(visitor.page.locator(".command")).to_contain_text(case.table.id)
        visitor.sees(TROUBLES.get(what, f"Entry {version} "), within=".judgement.flawed")
        expect(visitor.page.get_by_role("img", name="Passed:")).to_have_count(0)

    look(noor)
    if noor.page.get_by_role("button", name="Tell a referee").count():
        noor.press("Tell a referee")
    else:
        noor.page.get_by_text("Dispute this match").click()
    noor.page.get_by_label(f"What is wrong with entry {version or ''}").fill("It is broken.")
    noor.press("Send it to a referee")
    noor.sees("It is broken.", within=".disputes")

    look(referee)
    dispute = referee.page.locator(".disputes li", has_text="It is broken.")
    expect(dispute.locator(".headline")).to_contain_text(f"ntry {version or ''}")
    dispute.get_by_label("Uphold it, and void the result").check()
    dispute.get_by_label("Why?").fill("So it is.")
    dispute.get_by_role("button", name="Give the ruling").click()
    referee.press("Yes, void it")
    expect(dispute).to_contain_text("Result voided")
    expect(referee.page.locator("main")).not_to_contain_text(FORGED_WORDS)
    assert noor.complaints() + referee.complaints() == []


def test_the_table_of_a_match_with_an_impossible_space_leads_to_the_trouble(site, visit):
    case = Case.of(site, "friends-forever", finished=False)
    version = case.suffer(partial(impossible_effect, only="space"))
    mia = visit(site, viewport=PHONE).sign_in(case.table.host, f"match/{case.table.id}")
    mia.sees(f"Entry {version} was changed", within=".judgement")
    mia.check_access()


def test_a_replay_whose_table_cannot_be_drawn_still_gives_its_verdict(site, visit):
    def off_the_board(route):
        route.fulfill(json=json.loads(re.sub(r'"space":\d+', '"space":99', route.fetch().text())))

    case = Case.of(site, "glamour", finished=True)
    case.suffer(DAMAGES["the index"][0])
    mia = visit(site, viewport=PHONE).sign_in(case.table.host)
    mia.page.route("**/graphql", off_the_board)
    mia.open(f"replay/{case.table.id}").sees(TROUBLES["the index"], within=".judgement")
    mia.sees("The table can't be drawn", within=".board")
    mia.check_access()
    mia.page.unroute_all(behavior="ignoreErrors")
