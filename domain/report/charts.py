"""The charts, as inline SVG. They differ in shape as well as colour, so they print in grey."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from domain.report.luck import Tally
from domain.report.markup import h

_INKS = ("#1467d6", "#c95d00", "#17804a", "#7a3fd0", "#cf2f80", "#0b8287")
_DASHES = ("none", "9 6", "2 5", "10 5 2 5")
_MOST_LABELLED_FACES = 12


def score_chart(history: Sequence[Sequence[int]], names: Sequence[str]) -> Element:
    """`history` has each seat's score after each entry."""
    left, right, top, bottom = 34, 392, 10, 140
    low = min(0, *map(min, history))
    high = max(low + 1, *map(max, history))
    step = (right - left) / len(history)

    def y(score: int) -> float:
        return round(bottom - (score - low) / (high - low) * (bottom - top), 1)

    def steps(seat: int) -> str:
        corners = (
            f"V{y(scores[seat])}H{left + (at + 1) * step:.1f}" for at, scores in enumerate(history)
        )
        return f"M{left} {y(history[0][seat])}{''.join(corners)}"

    grid = (
        (
            h("path", d=f"M{left} {y(score)}H{right}", stroke="#e2d6f5"),
            _label(left - 6, y(score) + 4, str(score), "end"),
        )
        for score in dict.fromkeys((low, (low + high) // 2, high))
    )
    ending = ", ".join(f"{name} {score}" for name, score in zip(names, history[-1], strict=True))
    ends = (_label(left, 158, "Start", "start"), _label(right, 158, "End", "end"))
    lines = (_line(seat, steps(seat)) for seat in range(len(names)))
    keys = (
        h("li", h("svg", _line(seat, "M2 4H34"), viewBox="0 0 36 8", aria_hidden="true"), name)
        for seat, name in enumerate(names)
    )
    about = f"The scores over time, ending on {ending}"
    chart = h("svg", grid, ends, lines, viewBox="0 0 400 164", role="img", aria_label=about)
    return h("figure", chart, h("ul.legend", keys))


def luck_chart(tally: Tally) -> Element:
    """A bar for how often each face came up, and a dashed line where fair luck would put it."""
    fair = {face: share * tally.tries for face, share in tally.shares.items()}
    width, floor = 260 / len(fair), 78
    scale = 60 / max(*fair.values(), *tally.counts.values())
    parts = [h("path", d=f"M0 {floor}H260", stroke="#574b75")]
    for place, (face, due) in enumerate(fair.items()):
        x, count = place * width, tally.counts[face]
        bar = f"M{x + width * 0.2:.1f} {floor}v{-count * scale:.1f}h{width * 0.6:.1f}V{floor}z"
        level = f"M{x:.1f} {floor - due * scale:.1f}h{width:.1f}"
        parts += [
            h("path", d=bar, fill="#b79cf0"),
            h("path", d=level, stroke="#221a38", stroke_dasharray="4 3"),
        ]
        if len(fair) <= _MOST_LABELLED_FACES:
            above = floor - max(count, due) * scale - 5
            parts += [
                _label(x + width / 2, above, f"{count:,}\N{MULTIPLICATION SIGN}"),
                _label(x + width / 2, floor + 15, str(face)),
            ]
    about = ", ".join(f"{face}: {tally.counts[face]} times" for face in fair)
    return h("svg", parts, viewBox="0 0 260 98", role="img", aria_label=about)


def _line(seat: int, outline: str) -> Element:
    ink, dashes = _INKS[seat % len(_INKS)], _DASHES[seat % len(_DASHES)]
    return h("path", d=outline, fill="none", stroke=ink, stroke_width=2.5, stroke_dasharray=dashes)


def _label(x: float, y: float, text: str, anchor: str = "middle") -> Element:
    return h("text", text, x=round(x, 1), y=round(y, 1), text_anchor=anchor)
