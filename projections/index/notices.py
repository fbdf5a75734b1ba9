"""Every notice but TURN_BEGAN, which would be a row for each move, and whom each concerns."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import msgspec

from domain.match.chain import Link
from domain.streams import noticing
from domain.streams.notices import Notice, NoticeKind, Place
from projections.index import matches
from projections.index.changes import Change
from projections.index.sql import Execute, marks, upsert

TABLES: tuple[str, ...] = ("index_notices", "index_notified")

# One statement reads the position too, so a rebuild can't empty the table between the two.
_WITH_PROGRESS = """SELECT index_progress.position, found.notice FROM main.index_progress
    LEFT JOIN ({found}) AS found ON 1 = 1 ORDER BY found.position, found.rank"""
_OF_KINDS = """SELECT position, rank, notice FROM main.index_notices
    WHERE (position, rank) > (?, ?) AND kind IN ({kinds}) ORDER BY position, rank LIMIT ?"""
_OF_PLAYER = """SELECT position, rank, notice FROM main.index_notified JOIN main.index_notices
    USING (position, rank) WHERE player = ? AND (position, rank) > (?, ?)
    ORDER BY position, rank LIMIT ?"""

_read_notice = msgspec.json.Decoder(Notice).decode


class Stored(NamedTuple):
    notices: list[Notice]
    indexed_until: int
    """The position up to which the index has every notice."""


def project(changes: Sequence[Change], execute: Execute) -> None:
    found = [*_without_repeated_erasures(_notices_of(changes, execute), execute)]
    rows = ((*one.place, one.kind.value, msgspec.json.encode(one).decode()) for one in found)
    upsert(execute, "index_notices", "position, rank", "kind, notice", rows)
    notified = {
        (player, *one.place)
        for one in found
        for player in one.player_ids
        if not player.startswith("bot-")
    }
    upsert(execute, "index_notified", "player, position, rank", "", notified)


def of_kinds(execute: Execute, kinds: Collection[NoticeKind], after: Place, most: int) -> Stored:
    found = _OF_KINDS.format(kinds=marks(kinds))
    return _stored(execute, found, [*after, *(kind.value for kind in kinds), most])


def of_player(execute: Execute, player: str, after: Place, most: int) -> Stored:
    return _stored(execute, _OF_PLAYER, [player, *after, most])


def notified_between(execute: Execute, after: int, until: int) -> set[str]:
    """The players whom a notice between those positions concerns."""
    sql = "SELECT player FROM main.index_notified WHERE position > ? AND position <= ?"
    return {player for (player,) in execute(sql, [after, until])}


def _stored(execute: Execute, found: str, parameters: Sequence[object]) -> Stored:
    rows = execute(_WITH_PROGRESS.format(found=found), parameters)
    return Stored([_read_notice(text) for _, text in rows if text], rows[0][0] if rows else 0)


def _notices_of(changes: Sequence[Change], execute: Execute) -> Iterator[Notice]:
    events = (change.event for change in changes)
    about = {noticing.match_of(event) for event in events if isinstance(event, noticing.Official)}
    summaries = matches.summaries(execute, about)
    for change in changes:
        position, event, before, after = change[:4]
        if isinstance(event, Link) and before and after:
            yield from noticing.entry_notices(position, event, before, after)
        elif isinstance(event, noticing.Official):
            if match := summaries.get(noticing.match_of(event)):
                yield from noticing.official_notices(position, event, match)
        elif notice := noticing.player_notice(position, event):
            yield notice


def _without_repeated_erasures(notices: Iterator[Notice], execute: Execute) -> Iterator[Notice]:
    """An erasure takes a second event when the player wrote something while it was committing."""
    erased: set[tuple[str, ...]] = set()
    sql = """SELECT 1 FROM main.index_notified JOIN main.index_notices USING (position, rank)
        WHERE player = ? AND kind = ?"""
    for notice in notices:
        if notice.kind is NoticeKind.PLAYER_ERASED:
            if notice.player_ids in erased or execute(sql, [*notice.player_ids, notice.kind.value]):
                continue
            erased.add(notice.player_ids)
        yield notice
