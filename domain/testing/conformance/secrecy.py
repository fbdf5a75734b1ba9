"""Non-interference: matches that differ only in what a viewer may not know look the same to her."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache

from msgspec import UNSET

from domain.game.audience import EVERYONE
from domain.game.interface import AnyGame
from domain.game.options import OptionsText
from domain.game.vocabulary import Edition
from domain.match.aggregate import Match
from domain.testing.conformance.failure import Nonconformity, at, require
from domain.testing.conformance.twins import MayLearn, Twins, twins_of
from domain.testing.conformance.view import objections, view
from domain.testing.local_match import LocalMatch

_Parts = dict[str, object]


def check_secrecy(
    game: AnyGame,
    edition: Edition,
    seats: int,
    seeds: Iterable[int],
    may_learn: MayLearn,
    options: OptionsText = UNSET,
) -> Mapping[int | None, int]:
    """Counts, for each viewer, the pairs that she saw as one after they had come to differ."""
    kept_from: Counter[int | None] = Counter()
    pairs, hides = 0, False
    for seed in seeds:
        with at(f"seed {seed}"):
            view_of = cache(_view_of)
            for twins in twins_of(game, edition, seats, seed, may_learn, options):
                with at(f"with a twin in which {twins.change}"):
                    _compare(twins, view_of)
                pairs += 1
                hides = hides or _hides_something(twins.original)
                kept_from.update(s for s, last in twins.alike_until.items() if last >= twins.fork)
    require(pairs, "secrecy is untested: no two matches could be made to differ")
    require(
        not hides or any(seat is not None for seat in kept_from) or (seats == 1 and kept_from),
        "secrecy is untested: the game hides moves or effects, but `may_learn` is missing or lets "
        "every seat learn everything",
    )
    return kept_from


def _view_of(local: LocalMatch, version: int, seat: int | None) -> _Parts:
    return view(local.steps[version - 1], local.seed, seat)


def _compare(twins: Twins, view_of: Callable[[LocalMatch, int, int | None], _Parts]) -> None:
    """Compares from just before the fork.

    Earlier versions are equal, since a game is deterministic.
    """
    for version in range(max(twins.fork - 1, 1), max(twins.alike_until.values()) + 1):
        matches = [local.steps[version - 1].match for local in (twins.original, twins.twin)]
        legal = [_notations(match) for match in matches]
        guesses = _guesses(twins, version, *(set().union(*each.values()) for each in legal))
        for seat in (seat for seat, last in twins.alike_until.items() if version <= last):
            one, other = view_of(twins.original, version, seat), view_of(twins.twin, version, seat)
            if one == other and seat is not None:
                # A legal move can't be used to probe, since it would be played.
                asked = [guess for guess in guesses if guess not in legal[0].get(seat, ())]
                one, other = (objections(match, seat, asked) for match in matches)
            if one != other:
                part = next(part for part in one if one[part] != other[part])
                viewer = "a spectator" if seat is None else f"seat {seat}"
                raise Nonconformity(
                    f"version {version}: a secret leaks to {viewer} through {part}:\n"
                    f"  {one[part]!r}\n  {other[part]!r}"
                )


def _guesses(twins: Twins, version: int, one: set[str], other: set[str]) -> list[str]:
    """Illegal moves whose refusals might leak a secret: above all, those that fit one of the
    matches and not the other.
    """
    steps = twins.original.steps[:version], twins.twin.steps[:version]
    moves = [(a.entry.body.move, b.entry.body.move) for a, b in zip(*steps, strict=True)]
    differing = next(((a.notation, b.notation) for a, b in moves[::-1] if a and b and a != b), ())
    fitting = (min(some) for some in (one - other, other - one, one & other) if some)
    return list(dict.fromkeys((*differing, *fitting)))


def _notations(match: Match) -> dict[int, set[str]]:
    seats = (wait.seat for wait in match.outline.waits)
    return {seat: {move.notation for move in match.legal_moves(seat)} for seat in seats}


def _hides_something(local: LocalMatch) -> bool:
    for step in local.steps[:-1]:
        body = step.entry.body
        audiences = [effect.audience() for effect in body.effects]
        if body.move is not None and body.seat is not None:
            audiences.append(body.move.audience(body.seat))
        if any(audience != EVERYONE for audience in audiences):
            return True
    return False
