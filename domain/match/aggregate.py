"""The match aggregate: an outline, plus one game's state. Folding needs no seed and no rule."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from domain.game.interface import AnyGame
from domain.game.options import read_options
from domain.game.vocabulary import Edition, Effect, Move, Setup
from domain.match import effects as fx
from domain.match.chain import Link
from domain.match.entry import Entry, read_entry, read_outline_entry
from domain.match.outline import Outline
from domain.match.signed.sights import sighted

_CHANGES_SETUP = {
    fx.SeatTaken,
    fx.SeatFreed,
    fx.SeatReserved,
    fx.SeatDeclined,
    fx.OptionsChosen,
    fx.TeamsNamed,
    fx.SeatsRemoved,
}
MOST_OPTIONAL_MOVES = 2
"""How many optional moves one seat may make between two ordinary moves."""
_MOST_ENTRIES_IN_A_WAIT = 16
"""No optional move makes a wait longer than this, since a proof may lag only so many entries."""


class DamagedLog(Exception):
    """The stored entry at `version` is missing, out of place or unreadable."""

    def __init__(self, version: int, problem: str) -> None:
        super().__init__(f"entry {version} {problem}")
        self.version = version
        self.problem = problem


class Match(msgspec.Struct, frozen=True):
    """An immutable aggregate in the sense of `eventsourcing`. `state` is None before the start."""

    game: AnyGame
    outline: Outline
    setup: Setup[Any]
    state: Any = None
    is_damaged: bool = False
    """Whether the log goes on with an entry that can't be read."""

    @classmethod
    def of(cls, game: AnyGame, edition: Edition, outline: Outline, state: Any = None) -> "Match":
        return cls(game, outline, _setup(game, edition, outline), state)

    @property
    def id(self) -> str:
        return self.outline.id

    @property
    def version(self) -> int:
        return self.outline.version

    def legal_moves(self, seat: int | None) -> Sequence[Move]:
        if seat is None or self.outline.wait_of(seat) is None:
            return ()
        return self.game.legal_moves(self.setup, self.state, seat)

    def open_move_prompt(self, seat: int | None) -> str | None:
        if seat is None or self.outline.wait_of(seat) is None:
            return None
        return self.game.open_move_prompt(self.setup, self.state, seat)

    def optional_moves(self, seat: int | None) -> Sequence[Move]:
        outline = self.outline
        if seat is None or not outline.waits or outline.wait_of(seat):
            return ()
        if outline.seats[seat].played_by_bot:
            return ()
        moves = self.game.optional_moves(self.setup, self.state, seat)
        if moves and (
            outline.optional_movers.count(seat) >= MOST_OPTIONAL_MOVES
            or outline.version - min(w.since for w in outline.waits) >= _MOST_ENTRIES_IN_A_WAIT
        ):
            return ()
        return moves

    def after(self, entry: Entry) -> "Match":
        return Match(self.game, *self._folded(entry.body.effects)).linked_to(entry)

    def linked_to(self, entry: Entry) -> "Match":
        """The match at the entry's version. The entry's effects must have been applied."""
        outline = sighted(self.outline.linked_to(entry), entry)
        return Match(self.game, outline, self.setup, self.state)

    def after_effect(self, effect: Effect) -> "Match":
        return Match(self.game, *self._folded((effect,)))

    def _folded(self, effects: Iterable[Effect]) -> tuple[Outline, Setup[Any], Any]:
        game, outline, setup, state = self.game, self.outline, self.setup, self.state
        for effect in effects:
            if not isinstance(effect, fx.MatchEffect):
                state = game.apply(setup, state, effect)
                continue
            outline = outline.after_effect(effect)
            if type(effect) in _CHANGES_SETUP:
                setup = _setup(game, setup.edition, outline)
            elif type(effect) is fx.MatchStarted:
                state = game.initial_state(setup)
        return outline, setup, state


class Step(NamedTuple):
    """An entry, and the match just after it."""

    entry: Entry
    match: Match


def blank_outline(first: Link) -> Outline:
    """The outline at version 0. It names the game and the edition needed to read the entries."""
    try:
        return Outline.before(read_outline_entry(first))
    except (ValueError, IndexError) as error:
        raise DamagedLog(1, f"can't be read: {error}") from error


def replay(match: Match, links: Iterable[Link]) -> Iterator[Step]:
    """Applies the entries that follow `match`.

    Their content is trusted; only the audit checks it.
    """
    for link in links:
        version = match.outline.version + 1
        if link.version != version or link.previous != match.outline.hash:
            raise DamagedLog(version, "is missing or out of place")
        try:
            entry = read_entry(match.game, link)
            match = match.after(entry)
        except Exception as error:  # A forged effect can make a game's `apply` raise anything.
            raise DamagedLog(version, "can't be read") from error
        yield Step(entry, match)


def _setup(game: AnyGame, edition: Edition, outline: Outline) -> Setup[Any]:
    by_key = {character.key: character for character in game.characters}
    characters = tuple(by_key.get(seat.character or "") for seat in outline.seats)
    return Setup(edition, characters, read_options(game, outline.options), outline.teams)
