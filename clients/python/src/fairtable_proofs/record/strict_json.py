"""Reads untrusted JSON within fixed limits.

It refuses whatever two parsers might read differently.
"""

import json
from collections import Counter
from typing import Any, NoReturn

from fairtable_proofs.findings import clipped

MOST_BYTES = 16 * 2**20
MOST_MARKS = 600_000
"""Commas, colons and opening brackets. They bound the memory that parsing takes."""
MOST_DEPTH = 64
_LARGEST_INTEGER = 2**53 - 1


class Unreadable(Exception):
    """Its message completes the sentence "The file can't be read: "."""


def read_text(content: bytes | str) -> str:
    """To find out that a file is too large, pass its first `MOST_BYTES + 1` bytes."""
    if len(content) > MOST_BYTES:
        raise Unreadable(f"it is larger than the limit of {MOST_BYTES // 2**20} MiB")
    try:
        text = (
            content if isinstance(content, str) else content.decode(json.detect_encoding(content))
        )
    except UnicodeDecodeError as error:
        raise Unreadable(f"it is not {error.encoding.upper()} text ({error.reason})") from None
    text = text.lstrip("\ufeff")
    if not text or text.isspace():
        raise Unreadable("it is empty")
    return text


def read_json(content: bytes | str) -> Any:
    document = _parse(read_text(content))
    level, depth = [document], 0
    while level := [value for value in level if isinstance(value, dict | list)]:
        if (depth := depth + 1) > MOST_DEPTH:
            _refuse_depth()
        level = [inner for outer in level for inner in _members(outer)]
    return document


def _members(container: dict[str, Any] | list[Any]) -> Any:
    return container.values() if isinstance(container, dict) else container


def _parse(text: str) -> Any:
    if sum(map(text.count, ",:[{")) > MOST_MARKS:
        raise Unreadable(
            f"it is too large or too deeply nested, with over {MOST_MARKS:,} commas, colons and "
            "opening brackets"
        )
    try:
        return json.loads(
            text,
            object_pairs_hook=_object,
            parse_int=_integer,
            parse_float=_refuse_number,
            parse_constant=_refuse_number,
        )
    except RecursionError:
        _refuse_depth()
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        rest = text[error.pos : error.pos + 8].strip()
        unfinished = any(word.startswith(rest) for word in ("true", "false", "null", "-"))
        if unfinished or error.msg.startswith("Unterminated"):
            raise Unreadable(f"it breaks off at {place}; fetch it again") from None
        raise Unreadable(f"it is not JSON ({error.msg.lower()}: {place})") from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise Unreadable(f"an object has the field {clipped(name)!r} twice")
    return fields


def _integer(digits: str) -> int:
    if len(digits) > 17 or abs(number := int(digits)) > _LARGEST_INTEGER:
        _refuse_number(digits)
    return number


def _refuse_number(digits: str) -> NoReturn:
    raise Unreadable(f"it holds the number {digits[:24]}; only integers under 2^53 are allowed")


def _refuse_depth() -> NoReturn:
    raise Unreadable(f"it is nested more than {MOST_DEPTH} levels deep") from None
