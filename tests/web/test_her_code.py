"""A guest's code keeps her account, whatever her browser's storage or her token does."""

import re

from playwright.sync_api import expect

from service.usecases.players.rescuing import Rescuing
from tests.harness.sittings import NO_OUTAGES, Time, serve
from tests.service.accounts.studio import new_secret
from tests.web.test_account import OTHER_DEVICE, shown_code
from tests.web.visitor import PHONE

STORED_KEYS = """async () => {
    const { BrowserStore } = await import("/static/vendor/fairtable-client.js");
    return [...(await new BrowserStore().keys("")), ...Object.keys(localStorage)];
}"""
SPY_ON_STORAGE = """{
    window.asked = [];
    navigator.storage.persist = async () => asked.push("persist") > 0;
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value, key) {
        if (key.endsWith("/secret")) asked.push(this.transaction.durability);
        return put.call(this, value, key);
    };
}"""
FAIL_TO_READ_HER_SECRET = """(times) => {
    const { get } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.get = function (key) {
        if (key.endsWith("/secret") && times-- > 0) throw new DOMException("Lost", "UnknownError");
        return get.call(this, key);
    };
}"""
# What Chromium does when a site may keep no data.
BLOCK_STORAGE = """{
    const denied = () => new DOMException("Access is denied.", "SecurityError");
    const refuse = () => { throw denied(); };
    for (const name of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, name, { get: refuse });
    IDBFactory.prototype.open = refuse;
    LockManager.prototype.request = StorageManager.prototype.persist = async () => refuse();
}"""


def as_new_guest(visitor, name="Mia"):
    visitor.open().type_name(name)
    visitor.press("That's me")
    visitor.sees(f"What shall we play, {name}?")
    return visitor


def type_code(visitor, code):
    visitor.open("account").page.get_by_label("Type your code").fill(code)
    visitor.press("That's my code")
    visitor.sees("What shall we play")


def test_she_is_still_herself_after_longer_than_her_token_lasts(embedded, visit):
    time = Time()
    mia = visit(serve(embedded, time, **NO_OUTAGES))
    mia.context.add_init_script(SPY_ON_STORAGE)
    mia.excuse("status of 401")
    assert as_new_guest(mia).page.evaluate("asked") == ["persist", "strict"]
    time.jump(40 * 86400)
    mia.page.reload()
    mia.sees("What shall we play, Mia?")


def test_a_code_that_cannot_be_read_is_not_replaced(site, visit):
    mia = as_new_guest(visit(site))
    code = shown_code(mia)
    mia.page.reload()
    mia.page.evaluate(FAIL_TO_READ_HER_SECRET, 3)
    mia.press("Show my code")
    mia.sees("can't read your code just now", within="#notice")
    assert shown_code(mia) == code
    type_code(visit(site), code)


def test_with_storage_blocked_she_plays_to_the_end_and_is_offered_her_code(site, visit):
    mia = visit(site, viewport=PHONE)
    mia.context.add_init_script(BLOCK_STORAGE)
    as_new_guest(mia).press("Play now: Cups")
    mia.play_to_the_end()
    mia.page.locator(".podium").wait_for()  # It pushes the link down.
    mia.follow("Write down your code")
    mia.press("Show my code")
    type_code(visit(site), mia.page.locator(".secret").inner_text())


def test_a_new_code_signs_her_other_device_out_and_signing_out_leaves_no_code(site, visit):
    phone, laptop = as_new_guest(visit(site)), visit(site)
    laptop.excuse("status of 401")
    type_code(laptop, old := shown_code(phone))
    phone.press("Make a new code")
    phone.press("Yes, a new code")
    laptop.sees("You were signed out.", within="#notice")
    expect(phone.page.locator(".secret")).not_to_have_text(old)
    phone.sees("You have a new code", within="#news")

    phone.page.get_by_label("I've written it down").check()
    phone.press("Sign out")
    phone.sees("Who's there?")
    assert not [key for key in phone.page.evaluate(STORED_KEYS) if re.search("secret|next", key)]


def test_a_dead_code_is_not_shown_and_a_rescue_code_gives_her_a_new_one(site, visit):
    guest = site.guest("Mia")
    new_secret(guest)
    mia = visit(site, viewport=PHONE).sign_in(guest)
    mia.excuse("status of 401")
    mia.open("account").page.evaluate(
        "(id) => localStorage[`fairtable.codeKept.${id}`] = true", guest.id
    )
    mia.press("Sign out")
    mia.sees("no longer signs you in", within="dialog")
    mia.press("No, go back")
    mia.press("Show my code")
    mia.page.get_by_label("Your newest code").fill(
        site.call(site.app[Rescuing].offer(guest.id)).code
    )
    mia.check_access()
    mia.press("That's my code")
    mia.press("Show my code")
    expect(mia.page.get_by_label("I've written it down")).not_to_be_checked()
    type_code(visit(site), mia.page.locator(".secret").inner_text())


def test_a_friends_link_leaves_no_code_of_the_player_who_was_here(site, visit):
    mia, noor = as_new_guest(visit(site)), as_new_guest(visit(site), "Noor")
    shown_code(noor)
    mia.page.goto(noor.page.get_by_label(OTHER_DEVICE).input_value())
    mia.sees("Mia is playing here now")
    for button in ("Sign out", "Yes, sign out", "Yes, it's me"):
        mia.press(button)
    mia.sees("What shall we play, Noor?")
    assert len([key for key in mia.page.evaluate(STORED_KEYS) if "secret" in key]) == 1
