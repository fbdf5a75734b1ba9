"""The numbers, bullets and tick boxes of a list, which are no part of a wish."""

import re
from collections.abc import Sequence

_MARK = re.compile(
    r"(?:[(#]?(?P<number>[0-9]{1,4})(?:\.?\)|[.:]| [-–—])(?: |(?![0-9]))"
    r"|[-+*–—·] |[•◦▪‣☐☑☒\uf0b7] ?|(?=\[[ xX]?\] ))(?:\[[ xX]?\] )?"
)
# This may well begin a wish, as in `100 puppies` or `1.5 metres`.
_DOUBTFUL_MARK = re.compile(r"(?P<number>[0-9]{1,4})[ .:]")


def is_marked(text: str) -> bool:
    return _MARK.match(text) is not None


def without_marks(texts: Sequence[str]) -> list[str]:
    """Removes a list's bullets and numbers. A number must be one of a series, unlike `1. Platz`."""
    doubtful = [_MARK.match(text) or _DOUBTFUL_MARK.match(text) for text in texts]
    all_count_up = sorted(map(_number, doubtful)) == [*range(1, len(texts) + 1)]
    marks = doubtful if all_count_up else [_MARK.match(text) for text in texts]
    numbers = set(map(_number, marks))
    most_are_marked = marks.count(None) * 2 < len(texts)

    def belongs_to_the_list(mark: re.Match[str]) -> bool:
        number = _number(mark)
        has_a_neighbour = number + 1 in numbers or (number > 1 and number - 1 in numbers)
        return most_are_marked or not mark["number"] or has_a_neighbour

    return [
        text[mark.end() :] if mark and belongs_to_the_list(mark) else text
        for text, mark in zip(texts, marks, strict=True)
    ]


def _number(mark: re.Match[str] | None) -> int:
    """The number in a list mark, or 0 for a bullet or no mark."""
    return int(mark["number"] or 0) if mark else 0
