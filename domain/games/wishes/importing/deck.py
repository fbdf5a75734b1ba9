"""A deck from a workbook, a CSV file or a plain list."""

import re
from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import PurePath
from typing import NamedTuple

from domain.editions.text import WHOLE_FILE, quoted
from domain.game.interface import Fault, FaultyEdition
from domain.games.wishes.deck_checks import FEWEST_WISHES, size_faults, text_faults
from domain.games.wishes.edition import COLOURS, GAME_ID, Wish, WishesEdition
from domain.games.wishes.importing.csv_rows import csv_rows
from domain.games.wishes.importing.layouts import Listed, Listing, under_a_header
from domain.games.wishes.importing.list_marks import without_marks
from domain.games.wishes.importing.lists import by_content
from domain.games.wishes.importing.rows import Row, category_in, tidy
from domain.games.wishes.importing.workbook import workbook_sheets

_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".md")
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_CHOICES = ", ".join(f"{category.lower()} or {colour}" for category, colour in COLOURS.items())
_FORMULA_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|ERROR)!)")
_DATE_OR_TIME = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{2,4}( \d\d?:[\d:.]+)?|\d+:\d\d:[\d.]+"
    r"|\d\d?-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(-\d\d)?"
)
# Excel saves a question mark for each letter that the file's code page lacks.
_LOST_LETTER = re.compile(r"\?[^\W\d_]|(^|\s)\?\?")
_DEALT = f"The file gives no colours, so they were dealt in turn: {', '.join(COLOURS.values())}."


class Imported(NamedTuple):
    deck: WishesEdition
    remarks: list[str]


def import_deck(file_name: str, content: bytes) -> Imported | None:
    """The deck is named after its file. None if the file is no spreadsheet or list."""
    path = PurePath(file_name)
    suffix = path.suffix.lower()
    if suffix not in _TEXT_SUFFIXES + _WORKBOOK_SUFFIXES:
        return None
    try:
        if suffix in _WORKBOOK_SUFFIXES or content.startswith(_WORKBOOK_MARKS):
            return _from_workbook(path.stem, workbook_sheets(content))
        return _deck(path.stem, _listing(csv_rows(_text_of(content))))
    except ValueError as error:
        raise FaultyEdition([Fault(WHOLE_FILE, str(error))]) from None


def _text_of(content: bytes) -> str:
    import chardet  # It is slow to load, and most processes never import a deck.

    # chardet takes a lone carriage return for a sign of an old Mac, but Windows writes it too.
    sample = content.replace(b"\r", b"\n")
    encoding = chardet.detect(sample, max_bytes=len(sample) + 1)["encoding"]
    if encoding is None:
        raise ValueError("it holds binary data, not text")
    # Damaged characters are reported with their lines. DOS programs end a file with Ctrl-Z.
    lines = re.split("\r\r?\n|\r|\n", content.decode(encoding, "replace").rstrip("\x1a"))
    return "\n".join(map(tidy, lines))


def _from_workbook(name: str, sheets: Mapping[str, list[Row]]) -> Imported:
    """Reads the sheets that are named after colours, or else the one sheet that holds a deck."""
    if len(coloured := [title for title in sheets if category_in(title)]) > 1:
        wishes: list[Listed] = []
        remarks = [f"Read a sheet for each colour: {', '.join(map(quoted, coloured))}."]
        for title in coloured:
            listing = _listing(sheets[title])
            wishes += (wish._replace(category=wish.category or title) for wish in listing.wishes)
            remarks += listing.remarks
        return _deck(name, Listing(wishes, remarks))
    if not sheets:
        raise ValueError("it holds no wishes")
    largest = max(sheets, key=lambda title: _cell_count(sheets[title]))
    large = [title for title in sheets if _cell_count(sheets[title]) >= FEWEST_WISHES]
    if len(large) > 1:
        titles = " and ".join(map(quoted, large))
        raise ValueError(f"the sheets {titles} could each be the deck; hide or remove all but one")
    wishes, remarks = _listing(sheets[largest])
    remarks += [f"Left out the sheet {quoted(title)}." for title in sheets if title != largest]
    return _deck(name, Listing(wishes, [f"Read the sheet {quoted(largest)}.", *remarks]))


def _cell_count(rows: Sequence[Row]) -> int:
    return sum(len(row.filled) for row in rows)


def _listing(rows: Sequence[Row]) -> Listing:
    return under_a_header(rows) or by_content(rows)


def _deck(name: str, listing: Listing) -> Imported:
    listed, remarks = listing
    texts = without_marks([wish.text for wish in listed])
    if texts != [wish.text for wish in listed]:
        remarks = [*remarks, "Left out the list's numbers or bullets."]
    if any(wish.category is None for wish in listed):
        remarks = [*remarks, _DEALT]
    wishes: list[Wish] = []
    faults: list[Fault] = []
    for wish, text, dealt in zip(listed, texts, cycle(COLOURS.values())):
        try:
            wishes.append(_wish(text, dealt if wish.category is None else wish.category, wish))
        except ValueError as error:
            faults.append(Fault(wish.place, str(error)))
    places = [wish.place for wish in listed]
    faults += text_faults(dict(zip(places, texts, strict=True)))
    order = {place: index for index, place in enumerate(places)}
    faults.sort(key=lambda fault: order[fault.place])
    said = " ".join(listing.remarks)  # What was left out may be why the deck is too small.
    for fault in size_faults(WHOLE_FILE, len(listed)):
        faults.append(Fault(fault.place, f"{fault.problem}. {said}" if said else fault.problem))
    if faults:
        raise FaultyEdition(faults)
    return Imported(WishesEdition(tuple(wishes), game=GAME_ID, name=name), remarks)


def _wish(text: str, name: str, listed: Listed) -> Wish:
    if listed.problem:
        raise ValueError(listed.problem)
    category = category_in(name)
    if category is None:
        problem = f"{quoted(name)} is no category" if name else "the category is missing"
        raise ValueError(f"{problem}; use {_CHOICES}")
    if _FORMULA_ERROR.fullmatch(text):
        raise ValueError(f"{quoted(text)} is a spreadsheet's error; retype the wish")
    if _DATE_OR_TIME.fullmatch(text):
        raise ValueError(f"{quoted(text)} is a date or a time; make the cell text, and retype it")
    if _LOST_LETTER.search(text):
        problem = "has a ? in place of a letter; retype it, and save as CSV UTF-8 or .xlsx"
        raise ValueError(f"{quoted(text)} {problem}")
    return Wish(text, category)
