"""Counts rolls and spins, and works out how often fair luck looks as uneven as they do."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from statistics import NormalDist
from typing import NamedTuple

from domain.game.vocabulary import Luck

UNUSUAL = 0.01
"""Luck is called unusual if fair luck is as uneven less often than this."""

_MOST_STEPS_FOR_AN_EXACT_TOTAL = 200_000
_ROUNDING = 1 + 1e-9

Face = int | str


@dataclass
class Tally:
    """What came up for one seat, or one group of players, on one die or spinner."""

    who: str
    source: str
    faces: tuple[Face, ...]
    counts: Counter[Face] = field(default_factory=Counter)

    @property
    def tries(self) -> int:
        return self.counts.total()

    @property
    def shares(self) -> dict[Face, float]:
        """The share of the tries that fair luck gives each face."""
        return {face: times / len(self.faces) for face, times in Counter(self.faces).items()}

    @property
    def numbers(self) -> list[int]:
        """The faces, if they are all numbers."""
        numbers = [face for face in self.faces if isinstance(face, int)]
        return numbers if len(numbers) == len(self.faces) else []

    @property
    def total(self) -> int:
        return sum(face * times for face, times in self.counts.items() if isinstance(face, int))


class Tallies:
    def __init__(self) -> None:
        self._tallies: dict[tuple[str, str, tuple[Face, ...]], Tally] = {}

    def add(self, who: str, luck: Luck) -> None:
        key = (who, luck.source, tuple(luck.faces))
        if key not in self._tallies:
            self._tallies[key] = Tally(*key)
        self._tallies[key].counts[luck.face] += 1

    def __iter__(self) -> Iterator[Tally]:
        return iter(self._tallies.values())


class Unevenness(NamedTuple):
    """The most uneven of all that was compared: a face's count, or with no face the average."""

    tally: Tally
    face: Face | None
    comparisons: int
    chance: float
    """How often fair luck makes at least one of the comparisons look as uneven."""

    @property
    def is_unusual(self) -> bool:
        return self.chance < UNUSUAL


class _Comparison(NamedTuple):
    tally: Tally
    face: Face | None
    odds: Sequence[float]
    """The probability of each outcome under fair luck, from the lowest outcome up."""
    rarities: Sequence[float]
    """Each outcome's two-sided p-value."""
    seen: int


def unevenness(tallies: Iterable[Tally]) -> Unevenness | None:
    """Compares each face's count and each average with fair luck. None if nothing was drawn.

    Among many comparisons one always looks odd. So this takes the rarest, asks of every comparison
    how often fair luck would give it something as rare, and combines those (Šidák's correction).
    """
    comparisons = [comparison for tally in tallies for comparison in _comparisons(tally)]
    if not comparisons:
        return None
    rarest = min(comparisons, key=lambda one: one.rarities[one.seen])
    limit = rarest.rarities[rarest.seen] * _ROUNDING
    chance = 0.0
    for one in comparisons:
        outcomes = zip(one.odds, one.rarities, strict=True)
        as_rare = sum(odds for odds, rarity in outcomes if rarity <= limit)
        chance += (1 - chance) * min(as_rare, 1)
    return Unevenness(rarest.tally, rarest.face, len(comparisons), chance)


def _comparisons(tally: Tally) -> Iterator[_Comparison]:
    if len(tally.shares) < 2 or not tally.counts.keys() <= tally.shares.keys():
        return
    for face, share in tally.shares.items():
        odds = _binomial(tally.tries, share)
        yield _Comparison(tally, face, odds, _rarities(odds), tally.counts[face])
    if numbers := tally.numbers:
        odds, seen = _totals(numbers, tally.tries, tally.total)
        yield _Comparison(tally, None, odds, _rarities(odds), seen)


def _rarities(odds: Sequence[float]) -> list[float]:
    at_most, at_least = accumulate(odds), reversed([*accumulate(reversed(odds))])
    return [min(2 * low, 2 * high, 1) for low, high in zip(at_most, at_least, strict=True)]


def _binomial(tries: int, share: float) -> list[float]:
    def odds(hits: int) -> float:
        ways = math.lgamma(tries + 1) - math.lgamma(hits + 1) - math.lgamma(tries - hits + 1)
        return math.exp(ways + hits * math.log(share) + (tries - hits) * math.log1p(-share))

    return [odds(hits) for hits in range(tries + 1)]


def _totals(numbers: Sequence[int], tries: int, total: int) -> tuple[list[float], int]:
    """The odds of each total of that many tries, and the place of `total` among them."""
    lowest, span = min(numbers), max(numbers) - min(numbers)
    if tries * tries * span * len(numbers) > _MOST_STEPS_FOR_AN_EXACT_TOTAL:
        return _bell(numbers, tries, total)
    odds = [1.0]
    for _ in range(tries):
        following = [0.0] * (len(odds) + span)
        for number in numbers:
            for place, chance in enumerate(odds, number - lowest):
                following[place] += chance / len(numbers)
        odds = following
    return odds, total - lowest * tries


def _bell(numbers: Sequence[int], tries: int, total: int) -> tuple[list[float], int]:
    """The normal approximation, in hundredths of a standard deviation, ten deviations each way."""
    mean = sum(numbers) / len(numbers)
    deviation = math.sqrt(tries * sum((number - mean) ** 2 for number in numbers) / len(numbers))
    seen = int(100 * (total - mean * tries) / deviation)
    odds = [NormalDist().pdf(step / 100) / 100 for step in range(-1000, 1001)]
    return odds, 1000 + max(-1000, min(1000, seen))
