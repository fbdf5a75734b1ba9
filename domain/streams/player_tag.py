"""A player's tag: six symbols that tell namesakes apart. It comes from her id alone."""

import hashlib
import re
from functools import lru_cache

from domain.values.spelling import ALPHABET, spelled

_LENGTH = 6


@lru_cache(maxsize=4096)
def tag_of(player_id: str) -> str:
    """A player's tag. It is one of 191 million, so two with one name will hardly share it."""
    return spelled(hashlib.sha256(f"tag:{player_id}".encode()).digest(), _LENGTH)


def tidy_tag(typed: str) -> str | None:
    """The tag as it is shown, whatever its case, and with or without `#`. None if it is no tag."""
    symbols = re.sub(r"^#", "", typed.strip()).upper()
    return symbols if len(symbols) == _LENGTH and set(symbols) <= set(ALPHABET) else None
