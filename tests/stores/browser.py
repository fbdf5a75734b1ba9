"""A real Chromium for the tests of the web page."""

import os
import shutil
import sys
from functools import cache
from pathlib import Path

from tests.stores.cache import exclusively, is_root, output_of
from tests.stores.debian import from_debian, has_apt, installed
from tests.stores.programs import on_machine

# The same engine without windows, which makes each new profile far cheaper.
SHELL = "chromium-headless-shell"
NAMES = (SHELL, "chromium", "google-chrome", "google-chrome-stable", "chromium-browser")


@cache
def chromium() -> str:
    """The path to give Playwright as `executable_path`."""
    if chosen := os.environ.get("TEST_CHROMIUM"):
        if found := shutil.which(chosen):
            return found
        raise RuntimeError(f"TEST_CHROMIUM is {chosen}, which is not a program.")
    with exclusively("chromium"):  # Another test process may be halfway through installing it.
        if present := next(filter(None, map(on_machine, NAMES)), None):
            return str(present)
    failures = []
    for fetch in (_from_apt, _from_playwright):
        try:
            with exclusively("chromium"):
                return str(fetch())
        except RuntimeError as failure:
            failures.append(str(failure))
    raise RuntimeError(
        "Found no Chromium and could not fetch one. Install it, or name it in TEST_CHROMIUM.\n"
        + "\n".join(failures)
    )


def _from_apt() -> Path:
    if not has_apt():
        raise RuntimeError("This machine has no apt-get.")
    if not is_root():
        return from_debian(f"usr/lib/chromium/{SHELL}", SHELL, "chromium-common")
    # A proper install brings the fonts, and their configuration, to a bare machine.
    return installed(SHELL, SHELL)


def _from_playwright() -> Path:
    output_of([sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"])
    # The caller may have started Playwright already, and a thread can't start it twice.
    where = (
        "from playwright.sync_api import sync_playwright\n"
        "with sync_playwright() as playwright: print(playwright.chromium.executable_path)"
    )
    return Path(output_of([sys.executable, "-c", where]).decode().strip())
