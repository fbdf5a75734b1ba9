"""Who sits down with whom, among those who seek the same kind of match."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

FIRST_RANGE = 2.0
"""How far a rival's skill may be from a new seeker's, in the units of a rating's `mu`."""


class Seeker(NamedTuple):
    player: str
    skill: float
    waited: float
    """How long the seeker has waited, in seconds."""
    bots_after: float | None = None
    """The seconds after which the seeker would rather play with bots than wait."""


Company = tuple[Seeker, ...]
"""The people for one match, the longest waiter first. Bots take any other seats."""

MaySit = Callable[[str, str], bool]
"""Whether two players may be seated together."""


def companies(
    seekers: Iterable[Seeker], seats: int, widening: float, may_sit: MaySit
) -> Iterator[Company]:
    """Groups seekers into matches. Whoever has waited longest takes the rivals nearest in skill.

    A seeker's range grows by `widening` for each second of waiting.
    """
    free = sorted(seekers, key=_by_skill)
    for first in sorted(free, key=lambda seeker: (-seeker.waited, seeker.player)):
        place = bisect_left(free, _by_skill(first), key=_by_skill)
        if free[place : place + 1] != [first]:
            continue
        reach = FIRST_RANGE + widening * max(first.waited, 0)
        company = _gathered(first, _nearest(free, place, reach), seats, may_sit)
        if len(company) < seats:
            if not _is_ready_for_bots(first, patience=1):
                continue
            # Without this, two who came a moment apart would each get a match of bots.
            willing = (one for one in _nearest(free, place, reach) if _is_ready_for_bots(one, 0.5))
            company = _gathered(first, willing, seats, may_sit)
        for seeker in company:
            del free[bisect_left(free, _by_skill(seeker), key=_by_skill)]
        yield company


def even_seating(skills: Sequence[int], teams: Sequence[Sequence[int]]) -> list[int]:
    """For each seat, the index in `skills` of who takes it, so that the teams' totals are close.

    Players change seats in pairs while that helps, which for two teams of two finds the best.
    """

    def unevenness(order: Sequence[int]) -> int:
        return sum(sum(skills[order[seat]] for seat in team) ** 2 for team in teams)

    def swapped(one: int, other: int) -> list[int]:
        changed = order.copy()
        changed[one], changed[other] = order[other], order[one]
        return changed

    order = list(range(len(skills)))
    pairs = list(combinations([seat for team in teams for seat in team], 2))
    while (best := min([order, *(swapped(*pair) for pair in pairs)], key=unevenness)) != order:
        order = best
    return order


def _by_skill(seeker: Seeker) -> tuple[float, str]:
    return seeker.skill, seeker.player


def _is_ready_for_bots(seeker: Seeker, patience: float) -> bool:
    """Whether the seeker has waited for that part of the time after which bots may come."""
    return seeker.bots_after is not None and seeker.waited >= seeker.bots_after * patience


def _nearest(by_skill: list[Seeker], place: int, reach: float) -> Iterator[Seeker]:
    """The others within `reach` of the seeker at `place`, the nearest first."""
    skill, below, above = by_skill[place].skill, place - 1, place + 1
    while sides := [at for at in (below, above) if 0 <= at < len(by_skill)]:
        gap, at = min((abs(by_skill[at].skill - skill), at) for at in sides)
        if gap > reach:
            return
        yield by_skill[at]
        below, above = (below - 1, above) if at == below else (below, above + 1)


def _gathered(first: Seeker, rivals: Iterator[Seeker], seats: int, may_sit: MaySit) -> Company:
    company = [first]
    while len(company) < seats and (rival := next(rivals, None)):
        if all(one.player != rival.player and may_sit(one.player, rival.player) for one in company):
            company.append(rival)
    return tuple(company)
