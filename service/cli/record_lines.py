"""Reads a file that holds one record, or JSON Lines with a record a line, in flat memory."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from fairtable_proofs.record.strict_json import MOST_BYTES

from domain.record import Record, Unreadable, read_record
from service.cli.user_file import CannotRead, opened

_WHOLE_OBJECT_THEN_ANOTHER = re.compile(r'[\ufeff\s]*\{"[^\r\n]*\}[ \t]*[\r\n]\s*\{')
_LONGEST_START = 2**22

Lines = Iterator[tuple[int, bytes]]
"""The lines that are not blank, in UTF-8, each after its number."""


@contextmanager
def record_or_lines(name: str) -> Iterator[bytes | Lines]:
    """Opens a file, or standard input for `-`, as one record or as lines, within the limit."""
    with opened(name) as file:
        start = file.read(MOST_BYTES + 1)
        encoding = json.detect_encoding(start)
        if _WHOLE_OBJECT_THEN_ANOTHER.match(start[:_LONGEST_START].decode(encoding, "replace")):
            yield _lines(io.BufferedReader(_Rejoined(start, file)), encoding)
        else:
            yield start


def records_in(name: str) -> Iterator[Record]:
    with record_or_lines(name) as content:
        for number, line in [(0, content)] if isinstance(content, bytes) else content:
            try:
                yield read_record(line)
            except Unreadable as error:
                raise CannotRead(f"Line {number} of {name}" if number else name, error) from None


def _lines(file: IO[bytes], encoding: str) -> Lines:
    text, number = io.TextIOWrapper(file, encoding, "replace"), 0
    while line := text.readline(MOST_BYTES + 1):
        number += 1
        if line.strip("\ufeff \t\n"):
            yield number, line.encode()
        if len(line) > MOST_BYTES:  # It was refused, and its end may be gigabytes away.
            return


class _Rejoined(io.RawIOBase):
    """A file with the start that was read from it put back, since a pipe can't be rewound."""

    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self._start = io.BytesIO(start)
        self._rest = rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self._start.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(piece)] = piece
        return len(piece)
