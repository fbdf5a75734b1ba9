"""The rows of a CSV file, found by its header."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from domain.editions.text import WHOLE_FILE
from domain.game.interface import Fault, FaultyEdition

_DELIMITERS = ",;\t"
_DECLARED_DELIMITER = re.compile(r'\s*"?sep=([^\s\w"])', re.IGNORECASE)
_LINES_SEARCHED_FOR_HEADER = 100
_BAD_QUOTES = 'a quote (") is not closed, or text follows it; double the quotes inside a cell'


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def place(self) -> str:
        return f"line {self.line}"

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Sheet(NamedTuple):
    """`columns` says where each name that was asked for stands in the `header`."""

    header: Row
    columns: list[int]
    rows: list[Row]


def read_sheet(text: str, names: Sequence[str]) -> Sheet:
    """Skips whatever stands above the header, and empty rows. Raises `FaultyEdition`."""
    lines = [line + "\n" for line in text.split("\n")]
    declared = _DECLARED_DELIMITER.match(text)
    start, delimiter = _find_header(lines, _DELIMITERS + (declared[1] if declared else ""), names)
    header, *rows = _rows(lines, start, delimiter)
    headings = _headings(header.cells)
    for name in names:
        if headings.count(name) > 1:
            problem = f"more than one column is called `{name}`; rename or remove the others"
            raise FaultyEdition([Fault(header.place, problem)])
    return Sheet(header, [headings.index(name) for name in names], rows)


def _find_header(lines: list[str], delimiters: str, names: Sequence[str]) -> tuple[int, str]:
    """The first line that holds all of `names`, and the delimiter that parts them."""
    nearest: Fault | None = None
    filled = (index for index, line in enumerate(lines) if line.strip(delimiters + ' "\n'))
    for index in islice(filled, _LINES_SEARCHED_FOR_HEADER):
        for delimiter in delimiters:
            try:
                reader = csv.reader(lines[index:], delimiter=delimiter, skipinitialspace=True)
                headings = _headings(next(reader))
            except csv.Error:
                continue
            missing = [name for name in names if name not in headings]
            if not missing:
                return index, delimiter
            if len(missing) < len(names) and nearest is None:
                nearest = Fault(f"line {index + 1}", f"the header has no column `{missing[0]}`")
    wanted = " and ".join(f"`{name}`" for name in names)
    problem = f"no header names the columns {wanted}, with a comma, semicolon or tab between them"
    raise FaultyEdition([nearest or Fault(WHOLE_FILE, problem)])


def _rows(lines: list[str], start: int, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    first = start
    try:
        for cells in reader:
            end = start + reader.line_num
            _require_sound_quotes(lines[first:end], delimiter)
            cells = [" ".join(cell.split()) for cell in cells]
            if any(cells):
                yield Row(first + 1, cells)
            first = end
    except csv.Error as error:
        too_long = "limit" in str(error)
        problem = 'a cell is far too long; is a quote (") not closed?' if too_long else _BAD_QUOTES
        raise FaultyEdition([Fault(f"line {first + 1}", problem)]) from None


def _require_sound_quotes(row_lines: list[str], delimiter: str) -> None:
    """An open quote would swallow the rows below. Strict reading finds it, but allows no spaces."""
    if '"' in row_lines[0]:
        bare = [line.replace(" ", "") for line in row_lines]
        if delimiter != "\t":
            bare = [re.sub('"\t+', '"', line) for line in bare]
        next(csv.reader(bare, delimiter=delimiter, strict=True))


def _headings(cells: list[str]) -> list[str]:
    return [cell.strip().casefold() for cell in cells]
