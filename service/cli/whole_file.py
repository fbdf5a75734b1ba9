"""Writing a command's output, without ever leaving half a file."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click


@contextmanager
def writing(output: Path | None) -> Iterator[IO[bytes]]:
    """A file takes its name only when it is whole, and only its owner may read it."""
    if output is None or str(output) == "-":
        yield sys.stdout.buffer
        return
    is_special = output.exists() and not output.is_file()  # Such as a pipe.
    unfinished = output if is_special else output.with_name(f".{output.name}.{os.getpid()}.part")
    try:
        with open(unfinished, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            yield file
            if not is_special:  # Otherwise a power cut could leave the new name on an empty file.
                file.flush()
                os.fsync(file.fileno())
        if not is_special:
            unfinished.replace(output)
    except OSError as error:
        raise click.ClickException(f"Can't write {output}: {error.strerror}.") from None
    finally:
        if not is_special:
            unfinished.unlink(missing_ok=True)


def has_content(output: Path | None) -> bool:
    """Whether writing there would replace something."""
    return bool(output and str(output) != "-" and output.is_file() and output.stat().st_size)
