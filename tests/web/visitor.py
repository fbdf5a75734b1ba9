"""A person at the page, in a browser profile of her own."""

import re
from contextlib import contextmanager
from functools import cache

from playwright.sync_api import expect, sync_playwright

from tests.stores import chromium
from tests.stores.node import ROOT, npm_install

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 720}
SIDEWAYS = {"width": 720, "height": 390}
TABLET = {"width": 820, "height": 1180}
WIDE_TABLET = {"width": 1180, "height": 820}
PATIENCE_MS = 60_000  # Only keeps a failing test from hanging.
OFFLINE_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
]
# What Chromium itself logs when a server is away. No page can prevent it.
NETWORK_NOISE = r"net::ERR_|WebSocket connection to .* failed|status of 503"
# What it logs when a screen is left while its subscription is still connecting.
LEFT_EARLY = "WebSocket is closed before the connection is established"
MARKUP = "<img src=x onerror=alert(1)>"
READY_MOVE = ".table[aria-busy=false] .move"
# The page tells a double tap by the time between two taps. Here that time is the test's to choose,
# whatever the machine's speed, and taps are seconds apart unless a test says otherwise.
TAP_CLOCK = """{
    let now = 0;
    window.msBetweenTaps = 2000;
    const note = ({ clientX, clientY }) => {
        now += msBetweenTaps;
        window.lastFinger = [clientX, clientY];
    };
    addEventListener("pointerdown", note, { capture: true });
    Object.defineProperty(MouseEvent.prototype, "timeStamp", { get: () => now });
}"""
SMALL_TARGETS = """() => [...document.querySelectorAll("a, button, select, summary, label")]
    .filter((one) => one.checkVisibility() && getComputedStyle(one).display !== "inline")
    .filter((one) => Math.min(one.offsetWidth, one.offsetHeight) < 44)
    .map((one) => one.outerHTML)"""

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def launched():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=OFFLINE_FLAGS)
        yield browser
        browser.close()


@cache
def _axe():
    npm_install()
    return (ROOT / "node_modules" / "axe-core" / "axe.min.js").read_text(encoding="utf-8")


class Visitor:
    def __init__(self, browser, server, viewport=DESKTOP, **options):
        options = {"reduced_motion": "reduce", "viewport": viewport, **options}
        self.context = browser.new_context(base_url=server.url, **options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.add_init_script(TAP_CLOCK)
        self.page = self.context.new_page()
        self.console = []
        self._excused = [LEFT_EARLY]
        self.page.on("console", lambda message: self.console.append(message.text))
        self.page.on("pageerror", lambda error: self.console.append(f"{error}\n{error.stack}"))
        self.page.on("dialog", lambda dialog: self.console.append(f"alert: {dialog.message}"))

    def excuse(self, pattern):
        self._excused.append(pattern)

    def complaints(self):
        return [line for line in self.console if not any(re.search(p, line) for p in self._excused)]

    def open(self, address=""):
        self.page.goto(f"/#/{address}")
        return self

    def sign_in(self, client, address=""):
        """With the token of one of the harness's clients."""
        self.open(address or "account")
        self.page.get_by_label("Token").fill(client.token)
        self.press("Sign in with the token")
        expect(self.page.get_by_label("Token")).to_have_count(0)
        return self

    def type_name(self, name):
        self.page.get_by_label("What's your name?").fill(name)

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def tap(self, control):
        """Returns where the finger fell. The visitor needs `has_touch`."""
        control.tap()
        return self.page.evaluate("lastFinger")

    def tap_again(self, spot):
        """The second half of a double tap, 200 ms after the first, on whatever is there by now."""
        self.page.evaluate("msBetweenTaps = 200")
        self.page.touchscreen.tap(*spot)
        self.page.evaluate("msBetweenTaps = 2000")

    def follow(self, name):
        self.page.locator("main:not([inert])").wait_for()
        self.page.get_by_role("link", name=name).first.click()

    def comes_back_to_the_tab(self):
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def sees(self, text, within="main"):
        expect(self.page.locator(within).first).to_contain_text(text)

    @property
    def match_id(self):
        expect(self.page).to_have_url(re.compile("#/(match|replay)/"))
        return self.page.url.split("#")[1].split("/")[2]

    @property
    def version(self):
        return int(self.page.locator(".table").get_attribute("data-version"))

    def reaches(self, version):
        expect(self.page.locator(".table")).to_have_attribute("data-version", str(version))
        self.awaits_answer()

    def awaits_answer(self):
        """Her move can be on show before the server's answer to it is in."""
        self.page.locator(".table[aria-busy=false]").wait_for()

    def awaits_turn(self):
        """False if the match ends first."""
        self.page.locator(f"{READY_MOVE}, .verdict").first.wait_for()
        return self.page.locator(".verdict").count() == 0

    def move(self):
        """Makes a move by clicking, and waits until the server has it."""
        self.place_cards()
        self.page.locator(f"{READY_MOVE}:not(form:has([required]) *)").first.click()
        self.awaits_answer()

    def place_cards(self):
        if self.page.locator(".onward").count():  # The last round's result is still on show.
            self.press("On to round")
        cards = self.page.locator(".slots")
        for index in range(cards.count()):
            if self.page.locator(".move:enabled").count():
                return
            slots = cards.nth(index).locator("button")
            skips_a_slot = cards.count() == 3 and index > 0  # Three wishes get 4, 2 and 1 stars.
            slots.nth((index + skips_a_slot) % slots.count()).click()

    def play_to_the_end(self):
        while self.awaits_turn():
            self.move()

    def download(self, name, folder):
        with self.page.expect_download() as started:
            self.press(name)
        path = folder / started.value.suggested_filename
        started.value.save_as(path)
        return path

    def check_access(self):
        """axe finds nothing serious, and nothing sticks out of the window."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(_axe())
        # Preloading would fetch the style sheets in a way that the policy forbids.
        found = self.page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] })")
        serious = [
            (violation["id"], [node["html"] for node in violation["nodes"]])
            for violation in found["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
        assert serious == []
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
