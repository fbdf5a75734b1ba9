"""Text on its way out to a terminal."""

from domain.values.terminal import printable
from service.cli.narration import narrate


def test_whatever_steers_a_terminal_is_spelled_out():
    assert printable("a\x1b[2J\x9b\r\n\u202e\ud800") == r"a\x1b[2J\x9b\r\n\u202e\ud800"


def test_every_script_and_emoji_stays():
    text = "Zoë 美 שלום می\u200cخواهم 👩\u200d👩\u200d👧 ❤\ufe0f"
    assert printable(text) == text


def test_an_entry_is_told_with_its_actor_and_rules():
    effects = [("Belle spins 2.", "FF-4"), ("Over to\x07 Ariel.", None)]
    assert narrate(12, "CLOCK", effects, seat_name="Belle", move="Spin") == [
        "  12  The clock, for Belle: Spin",
        "      Belle spins 2. [FF-4]",
        r"      Over to\x07 Ariel.",
    ]
