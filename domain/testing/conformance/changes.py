"""The ways in which a twin is made to differ from its original."""

import re
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from types import MappingProxyType
from typing import Any, NamedTuple

from msgspec.structs import replace

from domain.game.vocabulary import Move, TextUse
from domain.testing.conformance.script import Choice
from domain.testing.conformance.steering import DrawId, Pick
from domain.testing.local_match import LocalMatch

_words = re.compile(r"\w+").findall


class Original(NamedTuple):
    local: LocalMatch
    picks: Mapping[DrawId, Pick]
    choices: Mapping[int, Choice]
    """The choices, by the version of the entry that each one made."""

    def offered(self, version: int) -> Sequence[Move]:
        """The moves from which the choice at `version` was made."""
        return self.local.steps[version - 2].match.legal_moves(self.choices[version].seat)

    def moves(self) -> dict[int, Move]:
        bodies = {step.entry.version: step.entry.body for step in self.local.steps}
        return {version: body.move for version, body in bodies.items() if body.move is not None}


class Change(NamedTuple):
    description: str
    outcomes: Mapping[DrawId, Any] = MappingProxyType({})
    choices: Mapping[int, Choice] = MappingProxyType({})


def another_draw(original: Original, rng: Random) -> Change | None:
    return _redrawn(original.picks, rng)


def no_end_card(original: Original, rng: Random) -> Change | None:
    """Takes back the widest draw that hit an end of its options, where special cards tend to be."""
    end = rng.choice((0, -1, -1))
    hits = [item for item in original.picks.items() if item[1].outcome == item[1].options[end]]
    return _redrawn(dict([max(hits, key=lambda hit: len(hit[1].options))] if hits else []), rng)


def exchanged_draws(original: Original, rng: Random) -> Change | None:
    """Two cards change places, so that a seat can get the very same cards by another route."""
    entries = [s.entry.body.draws for s in original.local.steps if len(s.entry.body.draws) > 1]
    if not entries:
        return None
    one, other = sorted((draw.counter, draw.n) for draw in rng.sample(rng.choice(entries), 2))
    first, second = original.picks[one], original.picks[other]
    if first.outcome == second.outcome or second.outcome not in first.options:
        return None
    outcomes = {one: second.outcome, other: first.outcome}
    return Change(f"draws {one[1]} and {other[1]} are exchanged", outcomes)


def other_moves(original: Original, rng: Random) -> Iterator[Change]:
    """One change for each kind of move that was made and had an alternative."""
    open_choices = {v: move for v, move in original.moves().items() if len(original.offered(v)) > 1}
    for version in _one_of_each_kind(open_choices, rng):
        made = original.choices[version]
        others = [move for move in original.offered(version) if move.notation != made.notation]
        choice = with_move(made, rng.choice(others))
        description = f"entry {version} is `{choice.notation}`, not `{made.notation}`"
        yield Change(description, choices={version: choice})


def other_words(original: Original, rng: Random) -> Iterator[Change]:
    """One change of words for each kind of move that takes some."""
    wordy = {v: move for v, move in original.moves().items() if move.text_use is not TextUse.NONE}
    for version in _one_of_each_kind(wordy, rng):
        choice = replace(original.choices[version], text="some other words")
        yield Change(f"entry {version} has other words", choices={version: choice})


def favouring_the_ends(count: int, rng: Random) -> int:
    """Draws the first and last options more often, since special cards tend to sit there."""
    return rng.choice((0, count - 1)) if rng.random() < 0.2 else rng.randrange(count)


def with_move(choice: Choice, move: Move) -> Choice:
    """A choice with another move, but the same seat and, if the move allows it, the same words."""
    text = choice.text or ("words" if move.text_use is TextUse.REQUIRED else None)
    return Choice(choice.seat, move.notation, None if move.text_use is TextUse.NONE else text)


def nearest_move(notation: str, offered: Sequence[Move], legal: Sequence[Move]) -> Move:
    """What a seat that chose `notation` from `offered` would choose from `legal`.

    A word that is no longer on offer, such as a card's id, stands for one that is new.
    """
    for move in legal:
        if move.notation == notation:
            return move
    before, now = (
        {word for move in moves for word in _words(move.notation)} for moves in (offered, legal)
    )
    stands_for = dict(zip(sorted(before - now), sorted(now - before), strict=False))
    wanted = [stands_for.get(word, word) for word in _words(notation)]

    def likeness(move: Move) -> tuple[int, int]:
        words = _words(move.notation)
        return len({*words} & {*wanted}), sum(map(str.__eq__, words, wanted))

    return max(legal, key=likeness)


def _redrawn(picks: Mapping[DrawId, Pick], rng: Random) -> Change | None:
    if not picks:
        return None
    draw, pick = rng.choice(list(picks.items()))
    others = [option for option in pick.options if option != pick.outcome]
    if not others:
        return None
    outcome = rng.choice(others)
    return Change(f"draw {draw[1]} gives {outcome!r}, not {pick.outcome!r}", {draw: outcome})


def _one_of_each_kind(moves: Mapping[int, Move], rng: Random) -> Iterator[int]:
    for kind in dict.fromkeys(map(type, moves.values())):
        yield rng.choice([version for version, move in moves.items() if type(move) is kind])
