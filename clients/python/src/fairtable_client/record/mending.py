"""Puts back what a tool changed in a copy of a record, if that gives the digest that was signed."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from itertools import compress, product
from typing import Any

from fairtable_client.errors import UnreadableRecord
from fairtable_client.proofs.jws import Jws
from fairtable_client.values import Json, canonical, sha256

# Windows-1252 differs from Latin-1 in these places, and leaves five of them undefined.
_AS_LATIN_1 = {
    ord(letter): byte
    for byte in range(128, 160)
    for letter in bytes([byte]).decode("cp1252", "ignore")
}


def digest_of(record: Json) -> str:
    return sha256(canonical({name: record[name] for name in record.keys() - {"signature"}}))


def as_signed(record: Json) -> Json:
    """Gives the record itself if it needs no mending, or if none helps."""
    jws = Jws.read(record["signature"])
    if jws is None or digest_of(record) == (signed := jws.claims.get("recordDigest")):
        return record
    mends = (_utc_time, _ungarbled, _with_joined_accents)
    for chosen in product((True, False), repeat=len(mends)):
        copy: Json = _mended(record, list(compress(mends, chosen)))
        if digest_of(copy) == signed:
            return copy
    if _utc_time(record["exportedAt"]) != record["exportedAt"]:
        message = "The record can't be read: a tool rewrote its times for good. Fetch it again."
        raise UnreadableRecord(message)
    return record


def _mended(value: Any, mends: Sequence[Callable[[str], str]]) -> Any:
    match value:
        case dict():
            return {name: _mended(member, mends) for name, member in value.items()}
        case list():
            return [_mended(member, mends) for member in value]
        case str():
            for mend in mends:
                value = mend(value)
    return value


def _utc_time(text: str) -> str:
    if not re.match(r"\d{4}-\d\d-\d\d.\d\d:", text):
        return text
    try:
        time = datetime.fromisoformat(text.upper())
        time = time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return text
    return time.isoformat().replace("+00:00", "Z")


def _ungarbled(text: str) -> str:
    """For UTF-8 that was read as Windows-1252 or Latin-1."""
    try:
        return text.translate(_AS_LATIN_1).encode("latin-1").decode()
    except UnicodeError:
        return text


def _with_joined_accents(text: str) -> str:
    return unicodedata.normalize("NFC", text)
