"""Shows a step to every viewer before it is stored, to learn that the API could."""

from collections.abc import Iterator
from typing import Any

import msgspec
from fairtable_proofs.values import canonical_json

from domain.game.audience import SPECTATOR, WHOLE_TRUTH, Viewer
from domain.game.open_moves import MOST_LEGAL_MOVES
from domain.game.vocabulary import Move, TextUse
from domain.match.aggregate import Match, Step
from domain.match.endings import places_fault, sides_to_place
from domain.match.outline import MatchStatus
from domain.match.visible import see_entry, see_table, withheld_texts

_GRAPHQL_INTS = range(-(2**31), 2**31)


def rehearse(step: Step) -> None:
    """Builds every view of a step. Raises what the game raises, or names a value that is unfit."""
    if step.entry.body.move is not None or step.match.outline.started_version == step.match.version:
        _require_sound_places(step.match)
    for value, kind in _shown(step):
        plain = msgspec.json.decode(canonical_json(value))
        msgspec.convert(plain, kind)
        _require_servable(plain)


def _require_sound_places(match: Match) -> None:
    """Only new entries are held to this. The audit decides stored ones as they were decided."""
    if match.outline.status is MatchStatus.FINISHED:
        sides = sides_to_place(match.outline)
        stayed = sorted(seat for side in sides for seat in side)
        if fault := places_fault(match.game.places(match.setup, match.state, stayed), sides):
            raise ValueError(fault)


def _shown(step: Step) -> Iterator[tuple[object, Any]]:
    """Each value that some viewer may ask for, with the type that the API promises."""
    entry, match = step
    for effect in entry.body.effects:
        yield effect, type(effect)
        yield effect.describe(match.setup), str
    if entry.body.move is not None:
        yield from _shown_of_move(entry.body.move, match)
    if match.state is None:
        return
    yield match.game.scores(match.setup, match.state), tuple[int, ...]
    for viewer in (SPECTATOR, WHOLE_TRUTH, *map(Viewer, match.setup.seats)):
        see_entry(entry, viewer)
        withheld_texts(match, viewer)
        if not isinstance(table := see_table(match, viewer), match.game.table_type):
            raise TypeError("`table` did not give a `table_type`")
        yield table, type(table)
    for seat in match.setup.seats:
        moves, optional = match.legal_moves(seat), match.optional_moves(seat)
        if match.outline.wait_of(seat) and not moves:
            raise ValueError("it awaits a seat that has no legal move")
        if len(moves) + len(optional) > MOST_LEGAL_MOVES:
            raise ValueError(f"it offers a seat more than {MOST_LEGAL_MOVES:,} moves")
        if any(move.text_use is not TextUse.NONE for move in optional):
            raise ValueError("an optional move takes words")
        yield match.open_move_prompt(seat), str | None
        for move in (*moves, *optional):
            yield from _shown_of_move(move, match)


def _shown_of_move(move: Move, match: Match) -> Iterator[tuple[object, Any]]:
    if type(move) not in match.game.move_types:
        raise TypeError(f"{type(move).__name__} is not in `move_types`")
    yield move, type(move)
    yield (move.notation, move.label(match.setup)), tuple[str, str]


def _require_servable(plain: object) -> None:
    if isinstance(plain, dict | list):
        for part in plain.values() if isinstance(plain, dict) else plain:
            _require_servable(part)
    elif isinstance(plain, int) and plain not in _GRAPHQL_INTS:
        raise ValueError("a number does not fit in GraphQL's 32 bits")
    elif isinstance(plain, str) and "\0" in plain:
        raise ValueError("a text contains NUL, which Postgres can't read in JSON")
