"""Opening a file that a user names."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, TypeVar

import click
from fairtable_proofs.record.strict_json import MOST_BYTES

from domain.record import Unreadable
from domain.values.terminal import printable

T = TypeVar("T")


class CannotRead(click.ClickException):
    exit_code = 2

    def __init__(self, name: str, reason: object) -> None:
        super().__init__(printable(f"{name} can't be read: {reason}."))


@contextmanager
def opened(name: str) -> Iterator[IO[bytes]]:
    """Opens a user's file, or standard input for `-`. A failure to read it names the file."""
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as file:
            yield file
    except BrokenPipeError:  # That is the output's failure.
        raise
    except OSError as error:
        raise CannotRead(name, (error.strerror or "it won't open").lower()) from None
    except Unreadable as error:
        raise CannotRead(name, error) from None


def read_file(name: str, read: Callable[[bytes], T]) -> T:
    """Reads a user's file, up to the size limit."""
    with opened(name) as file:
        return read(file.read(MOST_BYTES + 1))
