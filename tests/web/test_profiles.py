"""Several children keep their own players on one device."""

import re
from contextlib import closing

from playwright.sync_api import expect

from tests.harness import Party
from tests.harness.sittings import NO_OUTAGES, Time, serve
from tests.service.accounts.studio import new_secret
from tests.web.family import Family
from tests.web.provider import CLIENT, Provider
from tests.web.test_account import OTHER_DEVICE, shown_code
from tests.web.test_her_code import BLOCK_STORAGE, STORED_KEYS, as_new_guest, type_code

LEVEL = "How good are the bots?"
RECEIPTS = "async (id) => (await import('/static/api/client.js')).client.receipts(id)"
KEEP_AS_RELEASE_1_0_DID = """async ({ session, key, receipt }) => {
    localStorage.setItem("fairtable.session", JSON.stringify(session));
    const opening = indexedDB.open("fairtable");
    opening.onupgradeneeded = () => opening.result.createObjectStore("keepsakes").put(receipt, key);
    await new Promise((done) => (opening.onsuccess = done));
    opening.result.close();
}"""
# Release 1.1 had one client, over the library's own store.
PLAY_AS_RELEASE_1_1_DID = """async () => {
    const { Client, BrowserStore } = await import("/static/vendor/fairtable-client.js");
    const client = new Client(location.origin, { store: new BrowserStore() });
    await client.signInAsGuest("Mia");
    const live = await client.createMatch({ game: "cups", seats: 2 });
    await live.addBot();
    await live.until(({ status }) => status === "PLAYING");
    const kept = [live.id, await client.secret(), await client.receipts(live.id)];
    client.close();
    return kept;
}"""


def before_the_page_has_run(family):
    family.visitor.excuse("favicon|status of 404")
    family.page.goto("/static/fonts/LICENSE.txt")


def id_of(family, name):
    family.switch_to(name)
    family.visitor.open("account").sees("If you ask for help")
    return family.page.locator("small .code").inner_text()


def names_here(page):
    return expect(page.locator("main .profile"))


def test_each_child_has_her_own_matches_choices_and_news(site, visit):
    family = Family.on_a_phone(visit, site).add("Mia", "Noor")
    page, visitor = family.page, family.visitor
    visitor.check_access()
    assert len({badge.inner_html() for badge in page.locator(".profile .badge").all()}) == 2
    family.switch_to("Mia")
    page.get_by_label(LEVEL).select_option("STRONG")
    family.tap("Play now: Cups")
    assert visitor.awaits_turn()
    old = shown_code(visitor)
    visitor.press("Make a new code")
    visitor.press("Yes, a new code")
    expect(page.locator(".secret")).not_to_have_text(old)
    visitor.sees("You have a new code", within="#news")
    expect(page).to_have_title(re.compile("It's your turn in Cups"))

    family.switch_to("Noor")
    visitor.sees("None yet. Pick a game!")
    expect(page.get_by_label(LEVEL)).to_have_value("EASY")
    assert not re.search("new code|your turn", family.everything)
    page.reload()
    visitor.sees("What shall we play, Noor?")
    visitor.check_access()

    family.switch_to("Mia")
    expect(page.get_by_label(LEVEL)).to_have_value("STRONG")
    visitor.sees("You have a new code", within="#news")
    visitor.sees("It's your turn in Cups!")


def test_removing_a_child_warns_as_signing_out_does_and_takes_only_what_is_hers(site, visit):
    family = Family.on_a_phone(visit, site).add("Mia", "Noor")
    page, visitor = family.page, family.visitor
    mia = id_of(family, "Mia")
    match_id = family.start("Cups")
    family.curtain_for("Mia")
    visitor.open("who")
    page.get_by_text("Take someone off this device").tap()
    family.tap("Remove Noor")
    visitor.sees("Take Noor off this device?", within="dialog")
    visitor.sees("Without it you can never sign in again", within="dialog")
    visitor.sees("you need it to play on in your unfinished matches", within="dialog")
    visitor.press("No, go back")
    names_here(page).to_have_text(["Mia", "Noor"])
    family.tap("Remove Noor")
    visitor.press("Yes, remove")
    names_here(page).to_have_text(["Mia"])

    keys = page.evaluate(STORED_KEYS)
    assert [key for key in keys if "secret" in key] == [f"players/{mia}/secret"]
    assert "Noor" not in page.evaluate("JSON.stringify(localStorage)")
    visitor.open(f"match/{match_id}")
    family.tap("Guess 7")
    visitor.sees("Waiting for Noor")


def test_a_child_who_is_banned_or_signs_out_leaves_the_device_to_the_others(site, visit):
    family = Family.on_a_phone(visit, site).add("Mia", "Noor", "Ada")
    visitor = family.visitor
    ban = 'mutation($id: ID!) { banPlayer(id: $id, reason: "Rude") { id } }'
    site.with_role("admin").ask(ban, id=id_of(family, "Noor"))
    visitor.sees("You can't play here for now.")
    family.tap("Mia", exact=True)
    visitor.sees("What shall we play, Mia?")
    visitor.open("who").page.get_by_text("Take someone off this device").tap()
    family.tap("Remove Noor")
    visitor.sees("Without it you can never sign in again", within="dialog")
    visitor.press("No, go back")
    visitor.open("account").press("Sign out")
    visitor.press("Yes, sign out")
    visitor.sees("Who's there?")
    names_here(family.page).to_have_text(["Noor", "Ada"])
    family.tap("Ada", exact=True)
    visitor.sees("What shall we play, Ada?")


def test_a_child_who_has_played_elsewhere_joins_the_device_once(site, visit):
    noor = as_new_guest(visit(site), "Noor")
    code = shown_code(noor)
    family = Family.on_a_phone(visit, site).add("Mia")
    family.page.goto(noor.page.get_by_label(OTHER_DEVICE).input_value())
    family.tap("Share this device")
    family.tap("Yes, it's me")
    family.visitor.sees("What shall we play, Noor?")
    family.visitor.open("who")
    family.tap("Add someone who has played before")
    type_code(family.visitor, code)
    family.visitor.open("who")
    names_here(family.page).to_have_text(["Mia", "Noor"])


def test_what_release_1_1_kept_is_the_first_profile(site, visit):
    family = Family.on_a_phone(visit, site)
    before_the_page_has_run(family)
    match_id, code, receipts = family.page.evaluate(PLAY_AS_RELEASE_1_1_DID)
    family.add("Noor")
    names_here(family.page).to_have_text(["Mia", "Noor"])
    family.switch_to("Noor")
    assert family.page.evaluate(RECEIPTS, match_id) == []
    family.switch_to("Mia")
    assert receipts
    assert family.page.evaluate(RECEIPTS, match_id)[: len(receipts)] == receipts
    assert shown_code(family.visitor) == code
    family.visitor.open(f"match/{match_id}")
    family.tap("Guess 7")  # Her seat takes no move without her key's signature.
    family.visitor.sees("This browser checked the record, and found nothing wrong.")


def test_what_release_1_0_kept_is_the_first_profile(site, visit):
    table = Party(site, "cups")
    host = table.host
    entries = host.match(table.id, "entries { nodes { version hash receipt } }")["entries"]
    receipt = entries["nodes"][0]
    session = {"token": host.token, "player": {"id": host.id, "name": "Player 0"}, "roles": []}
    key = [host.id, table.id, "receipt", 1, receipt["hash"]]
    family = Family.on_a_phone(visit, site)
    before_the_page_has_run(family)
    kept = {"session": session | {"renewAt": 1}, "key": key, "receipt": receipt}
    family.page.evaluate(KEEP_AS_RELEASE_1_0_DID, kept)
    family.add("Noor")
    names_here(family.page).to_have_text(["Player 0", "Noor"])
    family.switch_to("Noor")
    family.switch_to("Player 0")
    assert family.page.evaluate(RECEIPTS, table.id) == [receipt]


def test_each_tab_stays_with_its_own_child(site, visit):
    family = Family.on_a_phone(visit, site).add("Mia", "Noor")
    page, other = family.page, family.visitor.context.new_page()
    other.goto("/#/who")
    other.get_by_label("Another child's name").fill("Ada")
    other.get_by_role("button", name="Add", exact=True).click()
    names_here(page).to_have_text(["Mia", "Noor", "Ada"])
    other.get_by_role("button", name="Noor", exact=True).click()
    expect(other.locator("h1")).to_have_text("What shall we play, Noor?")

    family.visitor.open()
    page.reload()
    family.tap("Play now: Cups")
    family.visitor.sees("Mia (you)")
    family.visitor.open("who")
    page.get_by_text("Take someone off this device").tap()
    family.tap("Remove Noor")
    family.visitor.press("Yes, remove")
    expect(other.locator("h1")).to_have_text("Come and play!")
    names_here(other).to_have_text(["Mia", "Ada"])
    family.visitor.sees("Mia", within="header")


def test_a_tab_that_slept_while_a_child_signed_in_does_not_replace_her(site, visit):
    family = Family.on_a_phone(visit, site)
    family.page.add_init_script("addEventListener('storage', (e) => e.stopImmediatePropagation())")
    family.visitor.open().type_name("Noor")
    other = family.visitor.context.new_page()
    other.goto("/")
    other.get_by_label("What's your name?").fill("Mia")
    other.get_by_role("button", name="That's me").click()
    expect(other.locator("h1")).to_have_text("What shall we play, Mia?")
    family.page.wait_for_function("() => localStorage['fairtable.session']")
    family.tap("That's me")
    family.visitor.sees("What shall we play, Noor?")
    family.visitor.open("who")
    names_here(family.page).to_have_text(["Mia", "Noor"])


def test_an_invite_link_asks_which_child_takes_the_seat(site, visit):
    table = Party(site, "cups", present=1)
    family = Family.on_a_phone(visit, site).add("Mia", "Noor")
    family.visitor.open(f"join/{table.code}").sees("Take a seat as Mia")
    family.tap("I'm Noor")
    family.tap("Take a seat as Noor")
    family.visitor.sees("Noor (you)")


def test_with_storage_blocked_two_children_still_play(site, visit):
    family = Family.on_a_phone(visit, site)
    family.visitor.context.add_init_script(BLOCK_STORAGE)
    family.add("Mia", "Noor").start("Cups")
    assert family.play_to_the_end() == 2


def test_an_account_shares_the_device_with_guests_only_where_guests_may_play(embedded, visit):
    time = Time()
    with closing(Provider(time)) as provider:
        oidc = {"oidc_issuer": provider.url, "oidc_audience": CLIENT, "oidc_client_id": CLIENT}
        oidc |= {"oidc_name_claim": "name", **NO_OUTAGES}
        alone = visit(serve(embedded, time, **oidc)).open("account")
        alone.press("Sign in with your account")
        alone.sees("What shall we play, Ada?")
        expect(alone.page.locator("main")).not_to_contain_text(re.compile("Who's playing|Together"))
        alone.open("who").sees("Who's playing?")
        expect(alone.page.get_by_role("button", name="Add")).to_have_count(0)

        family = Family.on_a_phone(visit, serve(embedded, time, guests="on", **oidc)).add("Mia")
        family.tap("Add someone who has played before")
        family.tap("Sign in with your account")
        family.visitor.sees("What shall we play, Ada?")
        family.switch_to("Mia")
        family.start("300 Wishes")
        family.takes_it("Mia")
        family.tap("I'm ready")
        family.takes_it("Ada")


def test_a_sisters_code_in_place_of_her_newest_one_leaves_her_on_the_device(site, visit):
    mia, sisters_code = site.guest("Mia"), shown_code(as_new_guest(visit(site), "Noor"))
    new_secret(mia)
    family = Family.on_a_phone(visit, site)
    family.visitor.sign_in(mia).open("account").press("Show my code")
    family.page.get_by_label("Your newest code").fill(sisters_code)
    family.tap("That's my code")
    family.visitor.sees("Noor")
    assert id_of(family, "Mia") == mia.id
