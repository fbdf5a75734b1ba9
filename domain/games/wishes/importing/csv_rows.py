"""The rows of a text file: CSV with any usual delimiter, or a plain list."""

import csv
import re
from collections.abc import Iterator

from domain.game.interface import Fault, FaultyEdition
from domain.games.wishes.importing.rows import (
    TEXT_HEADINGS,
    Row,
    category_in,
    heading,
    is_standard_header,
    names_both_columns,
    names_colours,
)

_DELIMITERS = ",;\t"
_DECLARED_DELIMITER = re.compile(r'\s*"?sep=([^\s\w"]|\t)', re.IGNORECASE)
_CODE_FENCE = re.compile(r"\A```\w*|^```\s*\Z", re.MULTILINE)
_NO_DELIMITER = "\x1f"
_LINES_SEARCHED = 100
_BAD_QUOTES = 'a quote (") is not closed, or text follows it; double the quotes inside a cell'


def csv_rows(text: str) -> list[Row]:
    """Splits a text into rows, from its header on if it has one. Raises `FaultyEdition`."""
    lines = [line + "\n" for line in _CODE_FENCE.sub("", text).split("\n")]
    delimiters = _DELIMITERS
    if declared := _DECLARED_DELIMITER.match(text):
        delimiters += declared[1]
        lines[declared[0].count("\n")] = "\n"
    filled = [index for index, line in enumerate(lines) if line.strip(delimiters + ' "\n')]
    searched = filled[:_LINES_SEARCHED]
    samples = {each: [_cells_at(lines, index, each) for index in searched] for each in delimiters}
    for is_header in (is_standard_header, names_both_columns, names_colours):
        for position, index in enumerate(searched):
            for delimiter, sample in samples.items():
                if is_header(sample[position]):
                    return [*_rows(lines, index, delimiter)]
    delimiter = max(samples, key=lambda each: _evidence(samples[each]))
    coloured, parted = _evidence(samples[delimiter])
    if coloured or (parted and not _is_punctuation(delimiter, [lines[at] for at in searched])):
        return [*_rows(lines, 0, delimiter)]
    try:
        return [*_rows(lines, 0, _NO_DELIMITER)]
    except FaultyEdition:  # In a typed list, quotes are part of the wish.
        return [_row(index, [lines[index]]) for index in filled]


def _evidence(sample: list[list[str]]) -> tuple[int, int]:
    """Counts the rows in which a delimiter sets a category apart, and those that it splits at all.

    Either counts as none if it is so few that wishes with a comma would explain it.
    """
    parted = [cells for cells in sample if len(cells) > 1]
    coloured = sum(any(map(category_in, cells)) for cells in parted)
    return (coloured if coloured > 2 else 0), (
        len(parted) if len(parted) > 0.8 * len(sample) else 0
    )


def _is_punctuation(delimiter: str, lines: list[str]) -> bool:
    """Whether it stands as in a sentence: after a word, before a space, and under no heading."""
    headings = {heading(cell) for line in lines for cell in line.split(delimiter)[:-1]}
    as_in_a_table = re.compile(f"^[\\W\\d]*{re.escape(delimiter)}|{re.escape(delimiter)}[^ ]")
    in_a_table = [line for line in lines if as_in_a_table.search(line)]
    is_a_table = len(in_a_table) > 0.2 * len(lines) or not headings.isdisjoint(TEXT_HEADINGS)
    return delimiter != "\t" and not is_a_table


def _cells_at(lines: list[str], index: int, delimiter: str) -> list[str]:
    try:
        return next(csv.reader(lines[index:], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []


def _rows(lines: list[str], start: int, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    first = start
    try:
        for cells in reader:
            end = start + reader.line_num
            _require_sound_quotes(lines[first:end], delimiter)
            if (row := _row(first, cells)).filled:
                yield row
            first = end
    except csv.Error as error:
        too_long = "limit" in str(error)
        problem = 'a cell is far too long; is a quote (") not closed?' if too_long else _BAD_QUOTES
        raise FaultyEdition([Fault(f"line {first + 1}", problem)]) from None


def _row(index: int, cells: list[str]) -> Row:
    return Row(index + 1, f"line {index + 1}", [" ".join(cell.split()) for cell in cells])


def _require_sound_quotes(row_lines: list[str], delimiter: str) -> None:
    """Refuses a quote that is never closed, which would swallow the rows below it."""
    if '"' in row_lines[0]:
        bare = [line.replace(" ", "") for line in row_lines]
        if delimiter != "\t":
            bare = [re.sub('"\t+', '"', line) for line in bare]
        next(csv.reader(bare, delimiter=delimiter, strict=True))
