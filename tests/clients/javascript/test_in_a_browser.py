"""The single file, in Chromium."""

import pytest

from tests.web.visitor import launched

# What a page on plain HTTP lacks, unless it comes from the browser's own machine.
AS_ON_PLAIN_HTTP = """
delete Crypto.prototype.subtle;
delete Crypto.prototype.randomUUID;
delete Navigator.prototype.locks;
"""
LOAD = """
const { Client } = await import("/static/vendor/fairtable-client.js");
const client = new Client(location.origin);
"""
AS_RELEASE_1_0_STORED = """async ([session, matchId, commitment, receipt]) => {
  localStorage.setItem("fairtable.session", JSON.stringify(session));
  const opening = indexedDB.open("fairtable");
  opening.onupgradeneeded = () => {
    const store = opening.result.createObjectStore("keepsakes");
    const of = [session.player.id, matchId];
    store.put(commitment, [...of, "commitment"]);
    store.put(receipt, [...of, "receipt", receipt.version, receipt.hash]);
  };
  await new Promise((resolve) => (opening.onsuccess = resolve));
}"""


@pytest.fixture(scope="module")
def browser():
    with launched() as browser:
        yield browser


@pytest.fixture
def page(browser, api):
    with browser.new_context() as context:
        context.add_init_script(AS_ON_PLAIN_HTTP)
        page = context.new_page()
        page.goto(f"{api.url}/static/vendor/LICENSES.txt")
        yield page


def run(page, script, given=None):
    """On a fresh page, which knows only what the browser has stored."""
    page.reload()
    return page.evaluate(f"async (given) => {{ {LOAD} {script} }}", given)


def test_a_signed_match_goes_on_after_a_reload_without_webcrypto(page):
    opening = """await client.signInAsGuest("Ada");
        const match = await client.createMatch({ game: "glamour", seats: 2, firstSeat: 0 });
        await match.addBot();
        await match.play((await match.turns().next()).value[0]);
        return match.id;"""
    going_on = """const match = await client.openMatch(given);
        await match.play((await match.turns().next()).value[0]);
        const { effects } = await match.resign();
        const { findings, receipts } = await match.verify();
        const isKept = receipts.length === match.view.version;
        return [typeof crypto.subtle, effects[0].__typename, findings, isKept];"""
    assert run(page, going_on, run(page, opening)) == ["undefined", "ProofAccepted", [], True]


def test_what_the_page_of_release_1_0_stored_is_read_and_erased_with_her(page, api):
    ada = api.guest("Ada")
    selection = "entry { version hash receipt } match { matchId }"
    opened = ada.command("createMatch", selection, game="glamour", seats=2)
    match_id, receipt = opened["match"]["matchId"], opened["entry"]
    session = {
        "token": ada.token,
        "player": {"id": ada.id, "name": "Ada"},
        "roles": [],
        "renewAt": 1,
    }
    page.evaluate(AS_RELEASE_1_0_STORED, [session, match_id, "f" * 64, receipt])

    assert run(page, "return client.receipts(given);", match_id) == [receipt]
    opening = "return client.openMatch(given).catch((alarm) => alarm.reason);"
    assert run(page, opening, match_id) == "COMMITMENT_CHANGED"
    erasing = """await client.deleteMe();
        const { BrowserStore } = await import("/static/vendor/fairtable-client.js");
        return (await new BrowserStore().keys("")).filter((key) => !key.startsWith("keys/"));"""
    assert run(page, erasing) == []
