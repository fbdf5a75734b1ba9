"""A match's earlier entries, for a projection that needs more than the outline."""

from collections.abc import Iterator

import msgspec

from domain.match.chain import Link, match_stream
from domain.match.entry import Entry, read_outline_entry
from domain.match.outline import Outline
from projections.index.sql import Execute

_PAGE = 25

_read_link = msgspec.json.Decoder(Link).decode


def entries_of(execute: Execute, outline: Outline) -> Iterator[Entry]:
    """A match's entries up to the outline's version, read from the log as they are needed."""
    for after in range(0, outline.version, _PAGE):
        page = execute(
            """SELECT state FROM main.stored_events
            WHERE originator_id = ? AND originator_version > ? AND originator_version <= ?
            ORDER BY originator_version""",
            [match_stream(outline.id), after, min(after + _PAGE, outline.version)],
        )
        yield from (read_outline_entry(_read_link(state)) for (state,) in page)
