"""The page outside Chromium. Children's tablets are mostly iPads, whose browsers are all WebKit."""

import json

import pytest

from tests.harness import Party
from tests.web.engines import firefox, webkit
from tests.web.test_playing import GARDEN_PATH

MOVE = "//*[@aria-busy='false']//button[contains(@class, 'move')]"
NOTE_FAULTS = """(() => {
    window.faults = [];
    const note = (event) => faults.push(`${event.message ?? event.reason ?? event.blockedURI}`);
    for (const type of ["error", "unhandledrejection", "securitypolicyviolation"])
        addEventListener(type, (event) => event.defaultPrevented || note(event));
})()"""
VERSION = "Number(document.querySelector('.table')?.dataset.version ?? 0)"
AS_SAFARI_16 = """
    for (const [owner, ...names] of [
        [AbortSignal, "any"],
        [Promise, "try", "withResolvers"],
        [Object, "groupBy"],
        [Map, "groupBy"],
        [URL, "canParse", "parse"],
        [Set.prototype, "union", "intersection", "difference", "isSubsetOf"],
        [Iterator.prototype, "map", "filter", "flatMap", "find", "some", "every", "toArray"],
        [window, "requestIdleCallback"],
    ]) for (const name of names) delete owner[name];"""
CHECKED = "This browser checked the record, and found nothing wrong."


def move_until(window, check):
    """Clicks as often as it takes, since the page ignores what looks like a double tap."""

    def is_done():
        if not (done := check()):
            window.act(MOVE)
        return done

    window.until(is_done)


def test_the_page_does_without_what_safari_16_lacks(site, visit):
    table = Party(site, "cups").finish()
    mia = visit(site)
    mia.context.add_init_script(AS_SAFARI_16)
    mia.sign_in(table.host).sees("Cups", within=".matches")
    mia.open(f"replay/{table.id}").sees(CHECKED)
    mia.open("leaderboard").sees("Everyone starts at")


@pytest.mark.timeout(1200)  # The browser may have to be installed first.
@pytest.mark.parametrize("engine", [webkit, firefox])
def test_a_signed_match_is_played_with_a_reload_on_the_way(engine, embedded, tmp_path):
    (folder := tmp_path / "editions").mkdir()
    (folder / "garden.json").write_text(json.dumps(GARDEN_PATH))
    server = embedded.serve(editions_dir=folder)

    with engine() as mia:
        mia.send("/url", url=server.url)
        mia.evaluate(NOTE_FAULTS)
        mia.until(lambda: mia.act("//input[@name='name']", "value", text="Mia"))
        mia.press("With friends: Friends Forever")
        mia.until(lambda: mia.act("//option[.='Garden Path']"))
        mia.press("Set the table")
        mia.press("Add a bot")
        mia.until(lambda: mia.shows("Your turn!"))
        at_first = mia.evaluate(VERSION)
        move_until(mia, lambda: mia.evaluate(VERSION) > at_first)
        before = mia.evaluate(VERSION)
        assert mia.evaluate("faults") == []

        mia.send("/refresh")
        mia.evaluate(NOTE_FAULTS)
        mia.until(lambda: mia.evaluate(VERSION) >= before)
        move_until(mia, lambda: mia.shows(CHECKED))
        assert mia.evaluate("document.documentElement.scrollWidth <= innerWidth")
        mia.press("Watch the replay")
        mia.until(lambda: mia.shows("The players' own signatures are right"))
        assert mia.evaluate("faults") == []
