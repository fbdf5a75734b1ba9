"""Matches as CSV: one row for each seat."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from io import StringIO

from domain.match.outline import Outline
from domain.streams.player import fold_player, player_stream
from domain.streams.player_tag import tag_of
from domain.streams.topics import decode_event
from domain.values.errors import Code, Refusal
from projections.index import matches, results
from service.players.names import shown_name
from service.store.index import Index
from service.store.rows.text_rows import TextRows
from service.store.stream_ends import StreamEnds

_COLUMNS = """match_id game status group reference created_at ended_at rated voided
    seat team player_id player_name player_tag is_bot place score resigned forfeited""".split()  # noqa: SIM905

# Where a spreadsheet could begin a formula. Some split a line at semicolons or tabs too, and some
# take the full-width signs for the plain ones.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])""")


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, datetime):
        return value.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return _FORMULA.sub(r"\1'", value) if isinstance(value, str) else value


@dataclass(frozen=True)
class ResultRows:
    heading = "\ufeff".encode() + _csv([_COLUMNS])  # Excel needs the mark to read UTF-8.

    index: Index
    ends: StreamEnds
    text_rows: TextRows

    async def lines(self, match_ids: Sequence[str]) -> list[bytes | Refusal]:
        outlines = await self.index.glance(matches.summaries, match_ids)
        if len(outlines) < len(match_ids):
            raise Refusal(Code.UNAVAILABLE, "The index is being rebuilt. Try again afterwards.")
        voided = await self.index.glance(results.voided_among, match_ids)
        names = await self._names({p for one in outlines.values() for p in one.people})
        return [_csv(_rows(outlines[one], one in voided, names)) for one in match_ids]

    async def _names(self, players: set[str]) -> dict[str, str]:
        """Reads players' names from the database, since a long export would fill
        Redis with them.
        """
        stored, digests = await self.ends.whole(map(player_stream, players)), {}
        for player in players:
            with suppress(ValueError):
                events = (decode_event(event.state) for event in stored[player_stream(player)])
                if (found := fold_player(player, events)) and found.name:
                    digests[found.name.digest] = player
        words = await self.text_rows.words_for([*digests])
        return {digests[digest]: shown_name(name) for digest, name in words.items()}


def _rows(
    outline: Outline, is_voided: bool, names: Mapping[str, str]
) -> Iterable[Sequence[object]]:
    match = (
        *(outline.id, outline.opened.game_id, outline.status, outline.group, outline.reference),
        *(outline.created_at, outline.at if outline.is_over else None),
        *(outline.is_for_rating, is_voided),
    )
    standings = {one.seat: (one.place, one.score) for one in outline.standings}
    for index, seat in enumerate(outline.seats):
        person = seat.player if seat.is_person else None
        who = (person, names.get(person or ""), person and tag_of(person), seat.is_bot)
        standing = standings.get(index, (None, None))
        yield *match, index, seat.team, *who, *standing, seat.resigned, seat.forfeited
