"""Reads an untrusted record within the limits of docs/record.md."""

import json
from types import UnionType
from typing import Any, NoReturn

from fairtable_client.errors import UnreadableRecord
from fairtable_client.values import Json, canonical

_MOST_BYTES = 16 * 2**20
_MOST_MARKS = 600_000
_MOST_DEPTH = 64
_NEWEST_FORMAT = 2

_Shape = dict[str, type | UnionType]
_RECORD: _Shape = {
    **dict.fromkeys(("type", "exportedAt", "matchId", "gameId", "status"), str),
    **dict.fromkeys(("seedCommitment", "signature"), str),
    **dict.fromkeys(("format", "rulesVersion", "version"), int),
    **dict.fromkeys(("standings", "disputes", "looks", "restores", "entries", "keys"), list),
    **dict.fromkeys(("view", "voiding"), dict | None),
    "seed": str | None,
    "edition": dict,
}
_ENTRY: _Shape = {
    "version": int,
    **dict.fromkeys(("previous", "digest", "hash"), str),
    **dict.fromkeys(("body", "seen"), dict | None),
}


def read_record(content: str | bytes) -> Json:
    """Bytes may be in UTF-8, -16 or -32, with or without a byte order mark."""
    record = _parse(content)
    if not isinstance(record, dict) or record.get("type") != "fairtable-record":
        _refuse('it lacks "type": "fairtable-record"')
    if record.get("format") not in range(1, _NEWEST_FORMAT + 1):
        _refuse(f"its `format` is not one of the formats up to {_NEWEST_FORMAT}")
    _require_shape({"voiding": None} | record, _RECORD, "the record")
    for entry in record["entries"]:
        _require_shape(entry, _ENTRY, "an entry")
    for restore in record["restores"]:
        _require_shape(restore, {"at": str, "version": int | None}, "a restore")
    return record


def _parse(content: str | bytes) -> Any:
    if len(content) > _MOST_BYTES:
        _refuse(f"it is larger than {_MOST_BYTES // 2**20} MiB")
    try:
        if isinstance(content, bytes):
            content = content.decode(json.detect_encoding(content))
        if sum(map(content.count, ",:[{")) > _MOST_MARKS:
            _refuse(f"it has over {_MOST_MARKS:,} commas, colons and opening brackets")
        document = json.loads(
            content.removeprefix("\ufeff"),
            object_pairs_hook=_object,
            parse_int=_integer,
            parse_float=_refuse_number,
            parse_constant=_refuse_number,
        )
        _require_shallow(document)
        canonical(document)
    except RecursionError:
        _refuse(f"it is nested more than {_MOST_DEPTH} levels deep")
    except UnicodeError:
        _refuse("it is not text in UTF-8, UTF-16 or UTF-32")
    except json.JSONDecodeError as error:
        _refuse(f"it is not JSON, from line {error.lineno}, column {error.colno}")
    return document


def _require_shallow(value: Any, depth: int = 1) -> None:
    if isinstance(value, dict | list):
        if depth > _MOST_DEPTH:
            raise RecursionError
        for member in value.values() if isinstance(value, dict) else value:
            _require_shallow(member, depth + 1)


def _require_shape(value: Any, shape: _Shape, what: str) -> None:
    if not isinstance(value, dict):
        _refuse(f"{what} is not an object")
    for name in sorted(value.keys() ^ shape.keys()):
        _refuse(f"{what} {'lacks the' if name in shape else 'has the unknown'} field {name[:40]!a}")
    for name, kind in shape.items():
        if not isinstance(value[name], kind) or isinstance(value[name], bool):
            _refuse(f"{what} has the wrong kind of value in {name!a}")


def _object(pairs: list[tuple[str, Any]]) -> Json:
    if len(fields := dict(pairs)) < len(pairs):
        _refuse("an object has a field twice")
    return fields


def _integer(digits: str) -> int:
    if len(digits) > 17 or abs(int(digits)) >= 2**53:
        _refuse_number(digits)
    return int(digits)


def _refuse_number(_: str) -> NoReturn:
    _refuse("it has a number that is not an integer under 2^53")


def _refuse(cause: str) -> NoReturn:
    raise UnreadableRecord(f"The record can't be read: {cause}.") from None
