"""The rows of a sheet, whichever kind of file it came from, and the words that head its columns."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from domain.games.wishes.edition import COLOURS, Category

# Where a header has several of these, the earlier one counts.
TEXT_HEADINGS = ("text", "wish", "wishes", "wish text", "card text", "wish list", "card", "cards")
CATEGORY_HEADINGS = ("category", "categories", "colour", "color", "colours", "colors")

_CATEGORY_BY_NAME = {
    **{colour: category for category, colour in COLOURS.items()},
    **dict.fromkeys(("accomplishment", "life goal", "goal"), Category.ACCOMPLISHMENTS),
    **dict.fromkeys(("family", "families"), Category.FAMILY),
    **dict.fromkeys(("experience", "memorable experience", "adventure"), Category.EXPERIENCES),
    "treasure": Category.TREASURES,
}
_BETWEEN_NAMES = re.compile(r"\band\b|[&/,.():]|^#+ ")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")


def tidy(text: str) -> str:
    """Text with composed accents and plain spaces, and no UTF-8 misread as `Ã©` for `é`."""
    from ftfy import fix_encoding  # It is slow to load, and most processes never import a deck.

    return unicodedata.normalize("NFC", _SPACE.sub(" ", _INVISIBLE.sub("", fix_encoding(text))))


class Row(NamedTuple):
    """A row that is not empty. `place` is what messages call it, such as `line 3`."""

    number: int
    place: str
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def heading(cell: str) -> str:
    return cell.strip().casefold().replace("_", " ").rstrip(" :")


def column_headed(cells: Sequence[str], names: Sequence[str]) -> int | None:
    headings = list(map(heading, cells))
    return next((headings.index(name) for name in names if name in headings), None)


def is_standard_header(cells: Sequence[str]) -> bool:
    return {"text", "category"} <= {cell.strip().casefold() for cell in cells}


def names_both_columns(cells: Sequence[str]) -> bool:
    return None not in (column_headed(cells, n) for n in (TEXT_HEADINGS, CATEGORY_HEADINGS))


def names_colours(cells: Sequence[str]) -> bool:
    """Whether the cells are a header of colours, and not a wish that happens to list some."""
    others = (cell for cell in cells if not category_in(cell))
    colours = set(map(category_in, cells)) - {None}
    return len(colours) > 2 and all(len(cell.split()) <= 2 for cell in others)


def category_in(cell: str) -> Category | None:
    """Finds a category by a name, a colour, or several that agree: `Life goals (purple)`."""
    words = unicodedata.normalize("NFKC", cell).casefold()
    names = (name.strip().removesuffix(" wishes") for name in _BETWEEN_NAMES.split(words))
    known = _CATEGORY_BY_NAME.get
    meant = {known(name) or known(name.removesuffix("s")) for name in names if name}
    return meant.pop() if len(meant) == 1 else None
