"""What any text in an edition must be, since it ends up in sentences, pages and terminals."""

import re

WHOLE_FILE = "the file"
"""The `place` of a fault that concerns the whole file."""

_UNFIT = re.compile(
    "["
    "\x00-\x1f\x7f-\x9f\u2028\u2029"  # Controls and line breaks.
    "\u202a-\u202e\u2066-\u2069"  # Overrides of the writing direction.
    "\ud800-\udfff\ufffd"  # Unpaired surrogates, and the replacement character.
    "]"
)
_SHOWN_CHARACTERS = 60


def text_problem(text: str) -> str | None:
    found = _UNFIT.search(text)
    if found is None:
        return None
    kind = "damaged" if found[0] >= "\ud800" else "control"
    return f"it holds the {kind} character U+{ord(found[0]):04X}; retype it"


def quoted(text: str) -> str:
    """The start of a file's text in quotes, for a fault's message."""
    return f"“{text[:_SHOWN_CHARACTERS]}…”" if len(text) > _SHOWN_CHARACTERS else f"“{text}”"
