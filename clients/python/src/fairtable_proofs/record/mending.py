"""Undoes what tools do to a copy of a record. The digest in its signature tells if that worked."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import combinations
from typing import Any

import msgspec

from fairtable_proofs.jws import Jws
from fairtable_proofs.record.strict_json import Unreadable
from fairtable_proofs.values import Json, canonical_json, sha256_hex

_TIME = re.compile(r"\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d:\d\d(\.\d+)?([Zz]| ?[+-]\d\d:?\d\d)?", re.ASCII)


def _in_utc(text: str) -> str:
    if _TIME.fullmatch(text):
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(text.upper())
            zoned = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
            return str(msgspec.to_builtins(zoned.astimezone(UTC)))
    return text


def _decoded_again(text: str) -> str:
    """Mends UTF-8 that was read as Windows-1252 or Latin-1."""
    with suppress(UnicodeError):
        letters = (c.encode("latin-1" if ord(c) < 256 else "cp1252") for c in text)
        return text if text.isascii() else b"".join(letters).decode()
    return text


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


_MENDS: dict[Callable[[str], str], str] = {
    _in_utc: "rewrote its times",
    _decoded_again: "read it in the wrong encoding",
    _composed: "split its accents from their letters",
}


def mended(document: Json) -> tuple[Json, str | None]:
    """The record as it was signed and what a tool did to it, or else the document as it is.

    Raises `Unreadable` if its times were rewritten beyond repair, since every entry would then look
    forged.
    """
    jws = Jws.read(str(document.get("signature")))
    signed = jws.claims.get("recordDigest") if jws else None
    if signed is None or signed == digest_of(document):
        return document, None
    damage = [mend for mend in _MENDS if any(mend(text) != text for text in _texts(document))]
    for count in range(1, len(damage) + 1):
        for mends in combinations(damage, count):
            candidate = document
            for mend in mends:
                candidate = _with_texts(candidate, mend)
            if digest_of(candidate) == signed:
                return candidate, " and ".join(_MENDS[mend] for mend in mends)
    exported_at = document.get("exportedAt")
    if isinstance(exported_at, str) and _in_utc(exported_at) != exported_at:
        raise Unreadable(
            "a tool rewrote its times, and they can't be put back as they were signed. That says "
            "nothing against the server; fetch the record again"
        )
    return document, None


def digest_of(document: Json) -> str:
    """What a record's signature covers."""
    fields = {name: value for name, value in document.items() if name != "signature"}
    return sha256_hex(canonical_json(fields))


def _texts(node: object) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    elif isinstance(node, dict | list):
        for part in node.values() if isinstance(node, dict) else node:
            yield from _texts(part)


def _with_texts(node: Any, mend: Callable[[str], str]) -> Any:
    if isinstance(node, dict):
        return {name: _with_texts(value, mend) for name, value in node.items()}
    if isinstance(node, list):
        return [_with_texts(item, mend) for item in node]
    return mend(node) if isinstance(node, str) else node
