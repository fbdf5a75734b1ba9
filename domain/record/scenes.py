"""A record's entries as typed values, each with the table after it. Nothing here is checked."""

import operator
from collections.abc import Iterator
from functools import cache, reduce
from typing import Any, NamedTuple

import msgspec
from fairtable_proofs.record.strict_json import Unreadable
from fairtable_proofs.values import canonical_json

from domain.editions.content import decode_edition
from domain.game.audience import WHOLE_TRUTH, Viewer
from domain.game.catalogue import Catalogue
from domain.game.interface import AnyGame
from domain.match.aggregate import DamagedLog, Match, blank_outline, replay
from domain.match.effects import MatchEffect, MatchOpened
from domain.match.entry import MATCH_EFFECTS
from domain.match.outline import MOST_SEATS, Outline
from domain.match.visible import SeenEntry, see_entry, see_table
from domain.record.document import JsonObject, Record, RecordEntry, SeenBody
from domain.values.errors import Refusal


class Scene(NamedTuple):
    """An entry and the match just after it. Before the end, the match has no game state."""

    seen: SeenEntry
    match: Match


def own_viewer(record: Record) -> Viewer:
    """The viewer who sees all that the record holds."""
    return WHOLE_TRUTH if record.view is None else Viewer(record.view.seat, record.view.sees_all)


def game_of(record: Record, catalogue: Catalogue) -> AnyGame:
    try:
        return catalogue.at_version(record.game_id, record.rules_version)
    except Refusal:
        raise Unreadable(
            f"it needs the game {record.game_id[:80]!r} at rules version {record.rules_version}; "
            "upgrade Fairtable, or install that game's plug-in"
        ) from None


def scenes(record: Record, game: AnyGame, viewer: Viewer) -> Iterator[Scene]:
    """Raises `DamagedLog`. An unfinished match is always seen by the record's own viewer."""
    if not record.entries:
        raise DamagedLog(1, "is missing")
    try:
        edition = decode_edition(game, canonical_json(record.edition))
    except ValueError as error:
        raise DamagedLog(1, "names an edition that can't be read") from error
    if record.view is None:
        links = record.links()
        for entry, match in replay(Match.of(game, edition, blank_outline(links[0])), links):
            yield Scene(see_entry(entry, viewer), match)
        return
    outline = _blank_as_seen(record, read_seen(game, record.entries[0]))
    for recorded in record.entries:
        seen = read_seen(game, recorded)
        try:
            shared = (effect for effect in seen.effects if isinstance(effect, MatchEffect))
            outline = reduce(Outline.after_effect, shared, outline)
        except IndexError as error:
            raise DamagedLog(seen.version, "names a seat that doesn't exist") from error
        yield Scene(seen, Match.of(game, edition, outline))


def table_in(record: Record, scene: Scene, viewer: Viewer) -> JsonObject | None:
    """None before the start. Of an unfinished match, a record holds only the latest table."""
    if record.view is not None:
        return record.view.table if scene.seen.version == record.version else None
    table: JsonObject | None = msgspec.json.decode(
        msgspec.json.encode(see_table(scene.match, viewer))
    )
    return table


def read_seen(game: AnyGame, entry: RecordEntry) -> SeenEntry:
    try:
        seen = msgspec.convert(entry.seen, _seen_type(game))
    except ValueError as error:
        raise DamagedLog(entry.version, "can't be read") from error
    return SeenEntry(version=entry.version, hash=entry.hash, **msgspec.structs.asdict(seen))


def _blank_as_seen(record: Record, first: SeenEntry) -> Outline:
    opened = first.effects[0] if first.effects else None
    if not isinstance(opened, MatchOpened) or not 0 < opened.seat_count <= MOST_SEATS:
        raise DamagedLog(1, "does not open a match")
    return Outline.blank(record.match_id, opened, first.at)


@cache
def _seen_type(game: AnyGame) -> Any:
    moves = reduce(operator.or_, game.move_types)
    effects = reduce(operator.or_, MATCH_EFFECTS + game.effect_types)
    generic_body: Any = SeenBody
    return generic_body[moves, effects]
