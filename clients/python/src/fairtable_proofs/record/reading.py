"""Reads an untrusted record, within the limits of docs/record.md."""

from typing import Annotated, Any, NamedTuple

import msgspec

from fairtable_proofs.findings import clipped
from fairtable_proofs.record.mending import mended
from fairtable_proofs.record.strict_json import Unreadable, read_json
from fairtable_proofs.values import FIRST_FORMAT, NEWEST_FORMAT, Json, canonical_json


class _Layout(msgspec.Struct, rename="camel", forbid_unknown_fields=True):
    pass


class _Entry(_Layout):
    version: int
    previous: str
    digest: str
    hash: str
    body: Json | None
    seen: Json | None


class _Restore(_Layout):
    at: str
    version: int | None


class _Record(_Layout):
    """The fields that the checks rely on. The published schemas describe all the rest."""

    type: str
    format: Annotated[int, msgspec.Meta(ge=FIRST_FORMAT)]
    exported_at: str
    match_id: str
    game_id: str
    rules_version: int
    status: str
    version: int
    seed_commitment: str
    seed: str | None
    standings: list[Any]
    disputes: list[Any]
    looks: list[Any]
    restores: list[_Restore]
    view: Json | None
    edition: Json
    entries: list[_Entry]
    keys: list[Any]
    signature: str
    voiding: Json | None = None
    late_moves: list[Json] | None = None
    damaged: list[str] | None = None


class Document(NamedTuple):
    """A record as the server signed it, from a file that a tool may have rewritten."""

    fields: Json
    mended: str | None
    """What that tool did, such as "rewrote its times"."""


def read_document(content: bytes | str) -> Document:
    """Raises `Unreadable`. Bytes may be in any encoding that JSON allows."""
    fields = read_json(content)
    if not isinstance(fields, dict) or fields.get("type") != "fairtable-record":
        raise Unreadable("it is JSON, but no record; save the answer to /v1/matches/ID/record")
    if isinstance(layout := fields.get("format"), int) and layout > NEWEST_FORMAT:
        raise Unreadable(f"it is a record of the newer format {layout}; upgrade Fairtable")
    try:
        canonical_json(fields)
    except UnicodeError:
        raise Unreadable("it contains an unpaired surrogate (U+D800 to U+DFFF)") from None
    document = Document(*mended(fields))
    try:
        msgspec.convert(document.fields, _Record)
    except msgspec.ValidationError as error:
        raise not_laid_out(error) from None
    return document


def not_laid_out(error: msgspec.ValidationError) -> Unreadable:
    return Unreadable(f"it is not laid out as a record ({clipped(str(error))})")
