"""The record's JSON Schema, derived from the types that write it."""

from typing import Any

import msgspec
from fairtable_proofs.values import NEWEST_FORMAT

from domain.match.entry import Body
from domain.record.document import Record, SeenBody


class GameMove(msgspec.Struct, frozen=True):
    """A move. Its other fields depend on its `type`."""

    type: str


class GameEffect(msgspec.Struct, frozen=True):
    """An effect. Its other fields depend on its `type`."""

    type: str
    rule: str | None


class WholeEntry(Body[GameMove, GameEffect], frozen=True):
    """The part of an entry that its digest covers."""


class SeenShare(SeenBody[GameMove, GameEffect], frozen=True):
    """What one viewer may know of an entry while the match goes on."""


_PARTS = (Record, WholeEntry, SeenShare)


def record_schema() -> dict[str, Any]:
    """The schema of the records that this release writes. It holds for every game, plug-ins too."""
    (record, body, seen), definitions = msgspec.json.schema_components(_PARTS)
    definitions["Record"]["properties"]["format"]["enum"] = [NEWEST_FORMAT]
    entry = definitions["RecordEntry"]["properties"]
    entry["body"]["anyOf"] = [body, {"type": "null"}]
    entry["seen"]["anyOf"] = [seen, {"type": "null"}]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A Fairtable record, format {NEWEST_FORMAT}",
        **record,
        "$defs": definitions,
    }
