"""Finds the wishes in a sheet whose header says where they are."""

from collections.abc import Iterator, Sequence
from statistics import mode
from typing import NamedTuple

from domain.editions.text import quoted
from domain.game.interface import Fault, FaultyEdition
from domain.games.wishes.importing.rows import (
    CATEGORY_HEADINGS,
    TEXT_HEADINGS,
    Row,
    category_in,
    column_headed,
    heading,
    is_standard_header,
    names_both_columns,
    names_colours,
)

NEEDS_QUOTES = "the row has more cells than the header; put quotes around a wish with a separator"

_ROWS_SEARCHED = 100


class Listed(NamedTuple):
    """One wish as the file has it. `category` is None if the file gives no colours at all."""

    place: str
    text: str
    category: str | None
    problem: str | None = None


class Listing(NamedTuple):
    """`remarks` say how the file was understood, unless it had the standard header."""

    wishes: list[Listed]
    remarks: list[str]


def under_a_header(rows: Sequence[Row]) -> Listing | None:
    """Skips whatever stands above the header. None if there is no header."""
    for is_header in (is_standard_header, names_both_columns, names_colours):
        for index, header in enumerate(rows[:_ROWS_SEARCHED]):
            if is_header(header.cells):
                read = _column_for_each_colour if is_header is names_colours else _two_columns
                return read(header, rows[index + 1 :])
    return None


def has_words(cell: str) -> bool:
    return any(map(str.isalpha, cell))


def _two_columns(header: Row, rows: Sequence[Row]) -> Listing:
    columns = text, category = _column(header, TEXT_HEADINGS), _column(header, CATEGORY_HEADINGS)
    rows = [row for row in rows if _holds_a_wish(header, columns, row)]
    width = len(header.cells)
    widest = max(width, mode([width, *(len(row.cells) for row in rows)]))
    has_colours = any(row.cell(category) for row in rows)
    wishes = []
    for row in rows:
        overflows = any(row.cells[width:]) or len(row.cells) > widest
        text_is_whole = not row.cell(text + 1) or category > text
        is_split = overflows and not (category_in(row.cell(category)) and text_is_whole)
        name = row.cell(category) if has_colours else None
        wishes.append(Listed(row.place, row.cell(text), name, NEEDS_QUOTES if is_split else None))
    names = " and ".join(quoted(header.cell(column)) for column in columns)
    remarks = [] if is_standard_header(header.cells) else [f"Read the columns {names}."]
    return Listing(wishes, remarks)


def _column(header: Row, names: Sequence[str]) -> int:
    column = column_headed(header.cells, names)
    assert column is not None
    name = header.cell(column).casefold()
    if [cell.casefold() for cell in header.cells].count(name) > 1:
        problem = f"more than one column is called `{name}`; rename or remove the others"
        raise FaultyEdition([Fault(header.place, problem)])
    return column


def _holds_a_wish(header: Row, columns: tuple[int, int], row: Row) -> bool:
    """Leaves out a row that only has notes, and a repeated header where two sheets were joined."""
    cells, headings = ([heading(each.cell(c)) for c in columns] for each in (row, header))
    # A row that ends early may be a wish typed with another delimiter, and must not vanish.
    return cells != headings and (any(map(row.cell, columns)) or len(row.cells) <= min(columns))


def _column_for_each_colour(header: Row, rows: Sequence[Row]) -> Listing:
    wishes = [wish for row in rows if not names_colours(row.cells) for wish in _across(header, row)]
    remarks = ["Read a column for each colour, row by row."]
    for column, name in enumerate(header.cells):
        if name and not category_in(name) and any(has_words(row.cell(column)) for row in rows):
            remarks.append(f"Left out the column {quoted(name)}, which is no colour.")
    return Listing(wishes, remarks)


def _across(header: Row, row: Row) -> Iterator[Listed]:
    for column, cell in enumerate(row.cells):
        place, name = f"{row.place}, column {column + 1}", header.cell(column)
        if cell and category_in(name):
            yield Listed(place, cell, name)
        elif has_words(cell) and not name:
            problem = f"{quoted(cell)} is under no colour; is it part of a wish that needs quotes?"
            yield Listed(place, cell, name, problem)
