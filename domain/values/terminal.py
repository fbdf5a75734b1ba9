"""Keeps other people's text from steering a terminal."""

import re

_STEERING = re.compile(
    "["
    "\x00-\x1f\x7f-\x9f"  # Controls, which begin every escape code.
    "\u2028\u2029"  # Line and paragraph separators.
    "\u202a-\u202e\u2066-\u2069"  # Overrides of the writing direction.
    "\ud800-\udfff"  # Unpaired surrogates, which can't be encoded.
    "]"
)


def printable(text: str) -> str:
    """`text` on one line, with whatever could steer a terminal spelled out, as in `\\x1b`."""
    return _STEERING.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
