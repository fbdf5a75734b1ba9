"""A row for each player: to find her by name or tag, and to keep her off the leaderboards."""

import unicodedata
from collections.abc import Sequence

from domain.streams.player import (
    PlayerBanned,
    PlayerErased,
    PlayerRegistered,
    PlayerRenamed,
    PlayerUnbanned,
    player_of,
)
from domain.streams.player_tag import tag_of
from domain.values.events import Event
from projections.index.changes import Change
from projections.index.sql import Execute, among, upsert
from projections.index.times import microseconds

TABLES: tuple[str, ...] = ("index_players", "index_names")

_FOR_EVER = 2**62


def project(changes: Sequence[Change], execute: Execute) -> None:
    rows = {
        (player := player_of(event)): (player, position, tag_of(player), 0)
        for position, event, *_ in changes
        if isinstance(event, PlayerRegistered)
    }
    upsert(execute, "index_players", "player", "position, tag, hidden_until_us", rows.values())
    names: dict[str, str] = {}
    for position, event, *_ in changes:
        if isinstance(event, PlayerRegistered | PlayerRenamed):
            names[player_of(event)] = event.name.digest
        elif isinstance(event, PlayerErased):
            names[player_of(event)] = ""
            # A player whose registration is damaged has no row, but the words must still be
            # deleted.
            execute(
                "INSERT INTO main.index_players (player, position, tag, hidden_until_us) "
                "VALUES (?, ?, ?, 0) ON CONFLICT DO NOTHING",
                [player_of(event), position, tag_of(player_of(event))],
            )
        if (until := hidden_until(event)) is not None:
            execute(
                "UPDATE main.index_players SET hidden_until_us = ? "
                "WHERE player = ? AND hidden_until_us <= ?",
                [until, player_of(event), _FOR_EVER],
            )
    _rename(execute, names)


def hidden_until(event: Event) -> int | None:
    """Until when the event keeps its player off the leaderboards, if it affects that."""
    match event:
        case PlayerErased():
            return _FOR_EVER + 1  # Later than any ban, so that lifting one does not undo it.
        case PlayerBanned(until=until):
            return _FOR_EVER if until is None else microseconds(until)
        case PlayerUnbanned():
            return 0
    return None


def gone_but_seated(execute: Execute) -> list[str]:
    """The players who were erased or banned, and still have a seat in an unfinished match."""
    found = execute(
        """SELECT player FROM main.index_players p WHERE hidden_until_us > 0 AND EXISTS (
            SELECT 1 FROM main.index_seats
            WHERE player = p.player AND status IN ('WAITING', 'PLAYING')
        )"""
    )
    return [player for (player,) in found]


def half_erased(execute: Execute) -> set[str]:
    """The erased players who still have words, as when a crash cut the erasure short."""
    select = (
        "SELECT player FROM main.index_players WHERE hidden_until_us > 0 AND hidden_until_us > ?"
    )
    erased = [player for (player,) in execute(select, [_FOR_EVER])]
    owners = among(execute, "SELECT owner FROM main.personal_texts WHERE owner IN", erased)
    return {owner for (owner,) in owners}


def folded(name: str) -> str:
    """A name as it is compared: without case, accents, invisible characters or spare spaces."""
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).casefold())
    seen = (c for c in letters if not unicodedata.combining(c) and unicodedata.category(c) != "Cf")
    return " ".join("".join(seen).split())


def _rename(execute: Execute, digests: dict[str, str]) -> None:
    """Stores a name once from each of its words on, so that a search can match any word."""
    among(execute, "DELETE FROM main.index_names WHERE player IN", digests)
    select = "SELECT owner, words FROM main.personal_texts WHERE digest IN"
    rows = set()
    for player, name in among(execute, select, digests.values()):
        words = folded(name).split()
        rows |= {(player, " ".join(words[start:])) for start in range(len(words))}
    upsert(execute, "index_names", "player, words", "", rows)
