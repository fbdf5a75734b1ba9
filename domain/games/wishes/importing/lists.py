"""Finds the wishes in a sheet with no header or half of one, by what its cells hold."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from statistics import mode

from domain.editions.text import WHOLE_FILE, quoted
from domain.game.interface import Fault, FaultyEdition
from domain.games.wishes.importing.layouts import Listed, Listing, has_words
from domain.games.wishes.importing.list_marks import is_marked
from domain.games.wishes.importing.rows import (
    CATEGORY_HEADINGS,
    TEXT_HEADINGS,
    Row,
    category_in,
    column_headed,
    heading,
)

_MOST_TITLE_ROWS = 5
_TITLE_WORDS = re.compile(r"wishes|deck|list|:", re.IGNORECASE)
_SURE_TITLE = re.compile(r"^#+ |:$|wish ?list|^\w+_\w+$|^(\S+ )?ideas$", re.IGNORECASE)
_MARKDOWN_HEADING = re.compile(r"#{1,6} |([-=*_] ?){3,}$")
_WHICH_COLUMN = "several columns hold words; add a header with `text` above the wishes"
_STRAY_CELL = "the row has more cells than the others; put quotes around a wish with a separator"


def by_content(rows: Sequence[Row]) -> Listing:
    titles = rows[: _title_count(rows)]
    header = titles[-1].cells if titles and _is_heading(titles[-1]) else []
    rows = rows[len(titles) :]
    skipped = [*titles, *filter(_is_a_subtitle, rows)]
    remarks = [f"Skipped {row.place} as a heading: {quoted(row.filled[0])}." for row in skipped]
    rows = [row for row in rows if not _is_heading(row) and not _is_a_subtitle(row)]
    colour = _colour_column(header, rows)
    text = _text_column(header, rows, colour)
    known = {text, colour, *(column for column, name in enumerate(header) if name)}
    wishes = []
    for row in rows:
        worded = {column for column, cell in enumerate(row.cells) if has_words(cell)}
        if row.cell(text) or worded:
            name = None if colour is None else row.cell(colour)
            problem = None if worded <= known else _STRAY_CELL
            wishes.append(Listed(row.place, row.cell(text), name, problem))
    if colour is not None:
        found = f"Read the wishes from column {text + 1}, and their colours from {colour + 1}."
        return Listing(wishes, [*remarks, found])
    if len({category_in(wish.text) for wish in wishes} - {None}) > 1:
        return Listing(_in_sections(wishes), [*remarks, "Read a list under each colour."])
    return Listing(wishes, remarks)


def _title_count(rows: Sequence[Row]) -> int:
    """Titles end at a heading, look unlike the rows below them, or stand apart from those."""
    top = rows[: _MOST_TITLE_ROWS + 1]
    for index, row in reversed(list(enumerate(top))):
        if _is_heading(row) and not any(_names_a_section(above) for above in top[:index]):
            return index + 1
    for index, row in enumerate(top):
        if _names_a_section(row) and sum(map(_names_a_section, rows)) > 1:
            return index
    usual = mode(map(_shape, rows)) if rows else 0
    unlike = len([*takewhile(lambda row: _shape(row) < usual, top)])
    if 0 < unlike <= _MOST_TITLE_ROWS:
        return unlike
    return _titles_of_a_plain_list(rows) if usual == 1 else 0


def _titles_of_a_plain_list(rows: Sequence[Row]) -> int:
    """An empty line sets a title apart, unless the list itself has empty lines."""
    gaps = [i for i, (one, next_) in enumerate(pairwise(rows), 1) if next_.number > one.number + 1]
    above = rows[: gaps[-1]] if gaps and gaps[-1] <= _MOST_TITLE_ROWS else []
    if len(above) == 1 or any(_TITLE_WORDS.search(row.filled[0]) for row in above):
        return len(above)
    return len([*takewhile(lambda row: _SURE_TITLE.search(row.filled[0]), rows[:_MOST_TITLE_ROWS])])


def _shape(row: Row) -> int:
    return len(row.filled) + is_marked(row.filled[0])


def _is_heading(row: Row) -> bool:
    is_named = any(heading(cell) in TEXT_HEADINGS + CATEGORY_HEADINGS for cell in row.cells)
    return is_named and not any(map(category_in, row.cells))


def _is_a_subtitle(row: Row) -> bool:
    return bool(_MARKDOWN_HEADING.match(row.filled[0])) and not _names_a_section(row)


def _names_a_section(row: Row) -> bool:
    return len(row.filled) == 1 and category_in(row.filled[0]) is not None


def _colour_column(header: Sequence[str], rows: Sequence[Row]) -> int | None:
    named = column_headed(header, CATEGORY_HEADINGS)
    if named is not None and any(row.cell(named) for row in rows):
        return named
    beside_a_wish = (row for row in rows if sum(map(has_words, row.cells)) > 1)
    counts = Counter(
        column for row in beside_a_wish for column, c in enumerate(row.cells) if category_in(c)
    )
    return next((column for column, _ in counts.most_common(1)), None)


def _text_column(header: Sequence[str], rows: Sequence[Row], colour: int | None) -> int:
    counts = Counter(
        column
        for row in rows
        for column, cell in enumerate(row.cells)
        if column != colour and has_words(cell)
    )
    named = column_headed(header, TEXT_HEADINGS)
    if named is not None and named in counts:
        return named
    if sum(count * 2 > len(rows) for count in counts.values()) > 1:
        raise FaultyEdition([Fault(WHOLE_FILE, _WHICH_COLUMN)])
    if not counts:
        raise FaultyEdition([Fault(WHOLE_FILE, "it holds no wishes")])
    return counts.most_common(1)[0][0]


def _in_sections(lines: Sequence[Listed]) -> list[Listed]:
    wishes, section = [], ""
    for line in lines:
        if category_in(line.text):
            section = line.text
        else:
            wishes.append(line._replace(category=section))
    return wishes
