"""The guard against double taps, on controls that each test lays out for itself."""

import pytest

from tests.harness import eventually
from tests.web.visitor import PHONE

BUTTONS = """async (change) => {
    const { h, render } = await import("/static/dom.js");
    window.pressed = [];
    const button = (key, label = key) => h("button", { key, onclick: () => press(label) }, label);
    const show = (...buttons) => render(document.querySelector("main"), h("div.row", buttons));
    const changes = {
        nothing: () => {},
        replaced: () => show(button("C"), button("B")),
        moved: () => show(button("B")),
        relabelled: () => show(button("A", "C"), button("B")),
    };
    const press = (label) => (pressed.push(label), changes[change]());
    show(button("A"), button("B"));
}"""


@pytest.fixture
def buttons(site, visit):
    def buttons(change):
        mia = visit(site, viewport=PHONE, has_touch=True).open("no-such-page")
        mia.sees("There is no such page.")
        mia.page.evaluate(BUTTONS, change)
        return mia, mia.tap(mia.page.locator("main button").first)

    return buttons


def pressed(visitor, count):
    """A tap's click follows a moment after the finger is lifted."""
    eventually(lambda: visitor.page.evaluate("pressed.length") >= count)
    return visitor.page.evaluate("pressed")


@pytest.mark.parametrize("change", ["replaced", "moved", "relabelled"])
def test_a_double_tap_never_presses_what_has_just_come_under_the_finger(buttons, change):
    mia, spot = buttons(change)
    mia.tap_again(spot)
    assert mia.page.evaluate("pressed") == ["A"]
    mia.page.touchscreen.tap(*spot)
    assert len(pressed(mia, 2)) == 2


def test_quick_taps_on_controls_that_stay_put_all_count(buttons):
    mia, (x, y) = buttons("nothing")
    for step in (0, 0, 0, 0, 40):
        mia.tap_again((x + step, y))
    assert pressed(mia, 6) == [*"AAAAAB"]
