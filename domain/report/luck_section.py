"""The luck, in words and charts, for both kinds of report."""

from collections.abc import Iterable, Iterator

from domain.report.charts import luck_chart
from domain.report.luck import UNUSUAL, Tally, Unevenness, unevenness
from domain.report.markup import Content, h, section
from domain.report.wording import counted

_FEW_TRIES = 60


class LuckSection:
    """`unit` names what a chance is counted in, such as "matches"."""

    def __init__(self, tallies: Iterable[Tally], unit: str) -> None:
        self._tallies = [*tallies]
        self._found = unevenness(self._tallies)
        self._unit = unit

    @property
    def is_unusual(self) -> bool:
        return self._found is not None and self._found.is_unusual

    def summary(self) -> Content:
        if self._found is None:
            return None
        verdict = "The luck was unusually uneven." if self.is_unusual else "The luck was ordinary."
        how_often = _how_often(self._found.chance, self._unit)
        return h("b", verdict), f" Fair dice and spinners look at least this uneven {how_often}."

    def section(self) -> Content:
        title = "Was the luck fair?"
        if self._found is None:
            return section(
                title, h("p", "No die or spinner was used, so there are no rolls to count.")
            )
        return section(
            title,
            h("p", self.summary()),
            h("p", _most_uneven(self._found)),
            h("p", self._caveat()) if self._caveat() else None,
            h(
                "p.note",
                "Each bar shows how often something came up. The dashed line is what fair luck "
                "gives in the long run, and fair bars land above and below it.",
            ),
            self._charts(),
        )

    def _caveat(self) -> str | None:
        if self.is_unusual:
            return (
                f"We say “unusual” when fair luck does this in fewer than 1 in {1 / UNUSUAL:.0f} "
                f"{self._unit}. So it does happen by chance, and alone it doesn't show cheating. "
                "It is worth asking a referee to look."
            )
        if max(tally.tries for tally in self._tallies) < _FEW_TRIES:
            return (
                "With so few tries, fair luck is often lopsided, and a slightly unfair die "
                "wouldn't stand out. A report on all of a player's matches tells more."
            )
        return None

    def _charts(self) -> Iterator[Content]:
        for source in dict.fromkeys(tally.source for tally in self._tallies):
            figures = (_figure(tally) for tally in self._tallies if tally.source == source)
            yield h("h3", source[:1].upper() + source[1:]), h("div.charts", figures)


def _figure(tally: Tally) -> Content:
    note = counted(tally.tries, "try", "tries")
    if tally.numbers:
        average, fair = _averages(tally)
        note += f", average {average} (fair: {fair})"
    return h("figure", h("figcaption", h("b", tally.who), h("small", note)), luck_chart(tally))


def _averages(tally: Tally) -> tuple[str, str]:
    return f"{tally.total / tally.tries:.1f}", f"{sum(tally.numbers) / len(tally.numbers):.1f}"


def _most_uneven(found: Unevenness) -> str:
    tally, tries = found.tally, counted(found.tally.tries, "try", "tries")
    if found.face is None:
        average, fair = _averages(tally)
        what = f"averaged {average} in {tries}, where {fair} is usual"
    else:
        count, due = tally.counts[found.face], tally.shares[found.face] * tally.tries
        usual = f"about {due:,.0f}" if due >= 1 else "0 or 1"
        what = f"landed on “{found.face}” in {count:,} of {tries}, where {usual} would be usual"
    return (
        f"What stands out most is that for {tally.who}, {tally.source} {what}. We compared "
        f"{found.comparisons} things, and among so many, something always stands out. The figure "
        "above allows for that."
    )


def _how_often(chance: float, unit: str) -> str:
    if chance >= 0.95:
        return f"in nearly all {unit}"
    if chance >= 0.15:
        return f"in about {round(chance * 10)} out of 10 {unit}"
    if chance < 1e-6:
        return f"in fewer than 1 in a million {unit}"
    return f"in about 1 in {float(f'{1 / chance:.2g}'):,.0f} {unit}"
