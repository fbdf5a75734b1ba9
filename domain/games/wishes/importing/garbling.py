"""Notices UTF-8 that was opened as Windows-1252 and saved again, as `Ã©` for `é`."""

import re

_FOLLOWER = "[" + bytes(range(0x80, 0xC0)).decode("cp1252", errors="ignore") + "]"
_MISREAD_CHARACTER = re.compile(f"[ÂÃÄÅÎÏÐÑØÙ]{_FOLLOWER}|[à-ï]{_FOLLOWER}{{2}}|ðŸ")
# The second half of `à` is a no-break space and that of `í` a soft hyphen, which are tidied away.
_HALF_LOST = re.compile(r"[a-z][ÂÃ]|\b[ÂÃ] ")
_NEVER_SOUND = re.compile("â€|[ÃÂ][\xa1-\xbf]")
_PUNCTUATION = set("…“”‘’–—«»‹›")


def is_garbled(text: str) -> bool:
    return bool(_NEVER_SOUND.search(text) or _HALF_LOST.search(text)) or not all(
        _ends_a_word(found) for found in _MISREAD_CHARACTER.finditer(text)
    )


def _ends_a_word(found: re.Match[str]) -> bool:
    """Whether the text is correct although it looks garbled, as `“café…”` or `IRMÃ…` does."""
    after = found.string[found.end() : found.end() + 1]
    return set(found[0][1:]) <= _PUNCTUATION and not after.islower()
