"""Firefox and WebKit, driven by WebDriver, since Playwright drives only its own builds of them.

`python -m tests.web.engines` fetches every browser ahead of the tests.
"""

import os
import re
from contextlib import contextmanager, suppress

import httpx

from tests.harness import eventually
from tests.stores import chromium, free_port, program
from tests.stores.debian import installed
from tests.stores.process import LocalProcess

PATIENCE_SECONDS = 180  # Only keeps a failing test from hanging.
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
REDRAWN = (
    "no such element",
    "stale element reference",
    "element click intercepted",
    "element not interactable",
)
# Finds and presses in one step, so that no redrawing can put something else under the pointer.
PRESS = """const control = [...document.querySelectorAll("main:not([inert]) :is(a, button)")]
    .find((one) => (one.getAttribute("aria-label") ?? one.textContent) === arguments[0]);
control?.click();
return Boolean(control);"""
# WebDriver would leave it at the window's edge, perhaps under a button that stays in sight.
CENTRE = "(arguments[0].closest('select') ?? arguments[0]).scrollIntoView({ block: 'center' })"
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,  # Whatever the rest miss can't find its host.
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.network.url": "",
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
    "permissions.default.persistent-storage": 1,
    "ui.prefersReducedMotion": 1,
}
WITHOUT_A_DESKTOP = {
    "DBUS_SESSION_BUS_ADDRESS": "disabled:",
    "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
    "GIO_USE_PROXY_RESOLVER": "dummy",
    "GSETTINGS_BACKEND": "memory",
    "NO_AT_BRIDGE": "1",
    "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
    "WEBKIT_DISABLE_DMABUF_RENDERER": "1",
}


class DriverError(Exception):
    """Its arguments are WebDriver's name for the error, and a message."""


class Window:
    def __init__(self, http, capabilities):
        self._http, self._session = http, "/session"
        opened = self.send("", capabilities={"alwaysMatch": capabilities})
        self._session += f"/{opened['sessionId']}"

    def send(self, command, **body):
        reply = self._http.post(self._session + command, json=body)
        value = reply.json()["value"]
        if reply.is_error:
            raise DriverError(value["error"], value["message"])
        return value

    def evaluate(self, expression):
        return self.send("/execute/sync", script=f"return {expression}", args=[])

    def act(self, xpath, action="click", **body):
        """False if the element isn't there, or was redrawn meanwhile."""
        try:
            element = self.send("/element", using="xpath", value=xpath)
            self.send("/execute/sync", script=CENTRE, args=[element])
            self.send(f"/element/{element[ELEMENT]}/{action}", **body)
        except DriverError as error:
            if error.args[0] not in REDRAWN:
                raise
            return False
        return True

    def press(self, name):
        self.until(lambda: self.send("/execute/sync", script=PRESS, args=[name]))

    def shows(self, text):
        return text in self.evaluate("document.body.innerText")

    def until(self, check):
        try:
            return eventually(check, PATIENCE_SECONDS)
        except AssertionError as error:
            error.add_note(self.evaluate("document.body.innerText"))
            raise


def firefox_programs():
    return installed("firefox-esr", "firefox-esr"), program("geckodriver", "geckodriver")


def webkit_programs():
    return installed("WebKitWebDriver", "webkit2gtk-driver"), installed("Xvfb", "xvfb")


@contextmanager
def firefox():
    browser, driver = firefox_programs()
    options = {"binary": str(browser), "args": ["-headless"], "prefs": FIREFOX_PREFERENCES}
    ports = (f"--{name}-port={free_port()}" for name in ("marionette", "websocket"))
    options["env"] = {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}  # Else it ignores the settings' server.
    with _driven([driver, *ports], {"moz:firefoxOptions": options}) as window:
        yield window


@contextmanager
def webkit():
    driver, xvfb = webkit_programs()
    command = [
        xvfb,
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-noreset",
        "-screen",
        "0",
        "1280x1280x24",
    ]
    with _running(command) as screen:
        display = eventually(lambda: re.search(r"(?m)^(\d+)\n", screen.log()), PATIENCE_SECONDS)
        with _driven([driver], {}, DISPLAY=f":{display[1]}") as window:
            yield window
        screen.stop()  # It removes its socket.


@contextmanager
def _running(command, **variables):
    """A process whose home is a folder of its own, and which knows of no proxy."""
    environment = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", **WITHOUT_A_DESKTOP, **variables}
    process = LocalProcess(command, environment=environment)
    environment |= dict.fromkeys(("HOME", "TMPDIR", "XDG_RUNTIME_DIR"), str(process.folder))
    process.start()
    try:
        yield process
    except Exception as error:
        error.add_note(process.log()[-3000:])
        raise
    finally:
        process.remove()


@contextmanager
def _driven(command, capabilities, **variables):
    port = free_port()
    with (
        _running([*command, f"--port={port}"], **variables),
        httpx.Client(
            base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE_SECONDS, trust_env=False
        ) as http,
    ):

        def opened():
            # The driver may not listen yet, and it gives up on a browser that is slow to start.
            with suppress(httpx.ConnectError, DriverError):
                return Window(http, capabilities)

        yield eventually(opened, PATIENCE_SECONDS)


if __name__ == "__main__":
    print(chromium(), *firefox_programs(), *webkit_programs(), sep="\n")
