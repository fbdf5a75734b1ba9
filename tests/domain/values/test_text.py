"""Text on its way in from a file, and out to a terminal."""

import pytest

from domain.values.terminal import printable
from domain.values.text_file import decode_text
from service.cli.narration import narrate


@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["bare", "marked"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("text", ["", "7", "{}", "Zoë,\r\n“😀”", "想要一只小猫\n飞到月亮上\n"])
def test_every_unicode_encoding_gives_the_same_text(text, encoding, mark):
    assert decode_text((mark + text).encode(encoding)) == text


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("one\nZoë is here".encode("cp1252"), "line 2 is not UTF-8 text"),
        ("Zoë".encode()[:-1], "breaks off"),
        ("Zoë".encode("utf-16")[:-1], "breaks off"),
        (bytes(64), "binary data"),
        ("A café with a stray \0 in its name".encode(), "binary data"),
    ],
)
def test_other_bytes_are_refused_with_a_reason(content, reason):
    with pytest.raises(ValueError, match=reason):
        decode_text(content)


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
