"""The rows of an Excel workbook's sheets."""

import warnings
from bisect import bisect
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import compress
from typing import IO
from zipfile import ZipFile

from domain.games.wishes.importing.rows import Row, tidy

_COLUMNS_READ = 50
_MOST_SHEETS = 20
_MOST_FILLED_ROWS = 20_000
_EXCELS_LAST_ROW = 2**20
_LARGEST_UNPACKED = 16 * 1024 * 1024
_UNREADABLE = (
    "it can't be read as an Excel workbook; save it as .xlsx without a password, or as CSV"
)


class _TooLarge(Exception):
    pass


def workbook_sheets(content: bytes) -> dict[str, list[Row]]:
    """Each visible sheet that is not empty, by its name. Raises `ValueError` with the reason."""
    try:
        with warnings.catch_warnings(action="ignore"):  # They concern styles and charts.
            return {name: rows for name, rows in _sheets(content) if rows}
    except _TooLarge:
        raise ValueError("it is far larger than a deck; copy the wishes to a new file") from None
    except Exception:  # A damaged archive can make openpyxl raise nearly anything.
        raise ValueError(_UNREADABLE) from None


def _sheets(content: bytes) -> Iterator[tuple[str, list[Row]]]:
    # Imported here because it is slow to load, and most processes never read a workbook.
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    def text(value: object) -> str:
        return "" if value is None else " ".join(tidy(unescape(str(value))).split())

    with ZipFile(BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > _LARGEST_UNPACKED:
            raise _TooLarge
    book = load_workbook(BytesIO(content), read_only=True, data_only=True, keep_links=False)
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    if len(sheets) > _MOST_SHEETS:
        raise _TooLarge
    for sheet in sheets:
        sheet.reset_dimensions()  # Some programs declare a sheet smaller than it is.
        prefix = f"sheet “{sheet.title}”, " if len(sheets) > 1 else ""
        values = _filled(sheet.iter_rows(max_col=_COLUMNS_READ, values_only=True))
        with sheet._get_source() as source:  # type: ignore[attr-defined]
            hidden_rows, hidden_columns = _hidden(source)
        hidden_in_order = sorted(hidden_rows)  # They leave no gap, which would set a title apart.
        shown = [column not in hidden_columns for column in range(1, _COLUMNS_READ + 1)]
        rows = (
            Row(
                number - bisect(hidden_in_order, number),
                f"{prefix}row {number}",
                [*map(text, compress(cells, shown))],
            )
            for number, cells in values
            if number not in hidden_rows
        )
        yield sheet.title, [row for row in rows if row.filled]


def _hidden(sheet: IO[bytes]) -> tuple[set[int], set[int]]:
    """The numbers of the hidden rows and columns, which openpyxl's streaming reader leaves out."""
    from openpyxl.xml.functions import iterparse

    rows: set[int] = set()
    columns: set[int] = set()
    for _, element in iterparse(sheet):
        if element.get("hidden") in ("1", "true"):
            if element.tag.endswith("}row"):
                rows.add(int(element.get("r")))
            elif element.tag.endswith("}col"):
                last = min(int(element.get("max")), _COLUMNS_READ)
                columns.update(range(max(int(element.get("min")), 1), last + 1))
        element.clear()
    return rows, columns


def _filled(rows: Iterable[tuple[object, ...]]) -> Iterator[tuple[int, tuple[object, ...]]]:
    count = 0
    for number, cells in enumerate(rows, 1):
        if cells.count(None) < len(cells):
            count += 1
            yield number, cells
        if count > _MOST_FILLED_ROWS or number > _EXCELS_LAST_ROW:
            raise _TooLarge
