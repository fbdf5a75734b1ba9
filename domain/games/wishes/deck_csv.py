"""A deck from a spreadsheet, with the columns `text` and `category`."""

import re
import unicodedata
from pathlib import PurePath
from statistics import mode

from domain.editions.text import WHOLE_FILE, quoted
from domain.game.interface import Fault, FaultyEdition
from domain.games.wishes.deck_checks import size_faults, text_faults
from domain.games.wishes.edition import COLOURS, GAME_ID, Category, Wish, WishesEdition
from domain.games.wishes.garbling import is_garbled
from domain.games.wishes.sheet import Row, Sheet, read_sheet
from domain.games.wishes.sheet_text import sheet_text

_COLUMNS = ("text", "category")
# Excel saves UTF-16 with tabs as .txt.
_SUFFIXES = (".csv", ".tsv", ".txt")
_WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers")
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_CATEGORY_BY_NAME = {
    **{colour: category for category, colour in COLOURS.items()},
    **dict.fromkeys(("accomplishment", "life goal", "goal"), Category.ACCOMPLISHMENTS),
    **dict.fromkeys(("family", "families"), Category.FAMILY),
    **dict.fromkeys(("experience", "memorable experience", "adventure"), Category.EXPERIENCES),
    "treasure": Category.TREASURES,
}
_CHOICES = ", ".join(f"{category.lower()} or {colour}" for category, colour in COLOURS.items())
_BETWEEN_NAMES = re.compile(r"\band\b|[&/,.()]")
_NEEDS_QUOTES = "the row has more cells than the header; put quotes around a wish with a separator"
_GARBLED = "was garbled by opening a UTF-8 file as Windows-1252; retype it"


def import_deck(file_name: str, content: bytes) -> WishesEdition | None:
    """The deck is named after its file. None if the file is no spreadsheet."""
    path = PurePath(file_name)
    suffix = path.suffix.lower()
    if suffix not in _SUFFIXES + _WORKBOOK_SUFFIXES:
        return None
    if suffix in _WORKBOOK_SUFFIXES or content.startswith(_WORKBOOK_MARKS):
        raise FaultyEdition([Fault(WHOLE_FILE, "it is a workbook; save its sheet as CSV")])
    try:
        text = sheet_text(content)
    except ValueError as error:
        raise FaultyEdition([Fault(WHOLE_FILE, str(error))]) from None
    return WishesEdition(_wishes(read_sheet(text, _COLUMNS)), game=GAME_ID, name=path.stem)


def _wishes(sheet: Sheet) -> tuple[Wish, ...]:
    rows = [row for row in sheet.rows if _holds_a_wish(sheet, row)]
    usual_width = mode([len(sheet.header.cells), *(len(row.cells) for row in rows)])
    wishes: list[Wish] = []
    faults: list[Fault] = []
    for row in rows:
        try:
            wishes.append(_wish(sheet, row, usual_width))
        except ValueError as error:
            faults.append(Fault(row.place, str(error)))
    faults += text_faults({row.place: row.cell(sheet.columns[0]) for row in rows})
    line_of = {row.place: row.line for row in rows}
    faults.sort(key=lambda fault: line_of[fault.place])
    faults += size_faults(WHOLE_FILE, len(rows))
    if faults:
        raise FaultyEdition(faults)
    return tuple(wishes)


def _holds_a_wish(sheet: Sheet, row: Row) -> bool:
    """Leaves out a row that only has notes, and a repeated header where two sheets were joined."""
    cells = tuple(row.cell(column).casefold() for column in sheet.columns)
    # A row that ends early may be a wish typed with another delimiter, and must not vanish.
    return cells != _COLUMNS and (any(cells) or len(row.cells) <= min(sheet.columns))


def _wish(sheet: Sheet, row: Row, usual_width: int) -> Wish:
    text_column, category_column = sheet.columns
    text, name = row.cell(text_column), row.cell(category_column)
    category = _category(name)
    width = len(sheet.header.cells)
    overflows = any(row.cells[width:]) or len(row.cells) > max(width, usual_width)
    text_is_whole = not row.cell(text_column + 1) or category_column > text_column
    if overflows and not (category and text_is_whole):
        raise ValueError(_NEEDS_QUOTES)
    if category is None:
        problem = f"{quoted(name)} is no category" if name else "the category is missing"
        raise ValueError(f"{problem}; use {_CHOICES}")
    if is_garbled(text):
        raise ValueError(f"{quoted(text)} {_GARBLED}")
    return Wish(text, category)


def _category(cell: str) -> Category | None:
    """Finds a category by a name, a colour, or several that agree: `Life goals (purple)`."""
    words = unicodedata.normalize("NFKC", cell).casefold()
    names = (name.strip() for name in _BETWEEN_NAMES.split(words))
    known = _CATEGORY_BY_NAME.get
    meant = {known(name) or known(name.removesuffix("s")) for name in names if name}
    return meant.pop() if len(meant) == 1 else None
