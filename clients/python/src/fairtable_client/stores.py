"""Where a client keeps its session, secrets and receipts."""

import asyncio
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Protocol
from urllib.parse import quote, unquote

# How drafts begin, here and in JavaScript. Percent-encoding leaves neither sign in a key's file.
_UNFINISHED = ("+", "#")
# Enough for `players/P/matches/M/`, so that each match has one folder.
_FOLDER_DEPTH = 4
_TRIES = 5


class Store(Protocol):
    """Text by key. Use one store for one server."""

    async def get(self, key: str) -> str | None: ...

    async def set(self, key: str, value: str) -> None:
        """Stores a value, which must be saved when this returns."""

    async def delete(self, key: str) -> None:
        """Deletes a key. A missing key is no error."""

    async def keys(self, prefix: str) -> list[str]: ...


class MemoryStore:
    """A store that lasts as long as the process."""

    def __init__(self) -> None:
        self._values: dict[str, str] = {}

    async def get(self, key: str) -> str | None:
        return self._values.get(key)

    async def set(self, key: str, value: str) -> None:
        self._values[key] = value

    async def delete(self, key: str) -> None:
        self._values.pop(key, None)

    async def keys(self, prefix: str) -> list[str]:
        return [key for key in self._values if key.startswith(prefix)]


class FileStore:
    """One file for each key, that only its owner can read, and one folder for each match."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._folder = Path(folder)
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Release 1.1 kept every file at the top. Another process may be moving them too.
        for file in list(self._folder.iterdir()):
            if "%2F" in file.name and file.is_file():
                with suppress(FileNotFoundError):
                    self._move(file, unquote(file.name))

    async def get(self, key: str) -> str | None:
        try:
            return (await asyncio.to_thread(self._file(key).read_bytes)).decode("utf-8-sig")
        except FileNotFoundError:
            return None

    async def set(self, key: str, value: str) -> None:
        await asyncio.to_thread(self._write, key, value)

    async def delete(self, key: str) -> None:
        await asyncio.to_thread(self._remove, key)

    async def keys(self, prefix: str) -> list[str]:
        folder = self._folders(prefix)[-1]
        names = await asyncio.to_thread(lambda: [n for *_, files in os.walk(folder) for n in files])
        keys = (unquote(name) for name in names if not name.startswith(_UNFINISHED))
        return [key for key in keys if key.startswith(prefix)]

    def _folders(self, key: str) -> list[Path]:
        """The folders down to the key's. Each name ends in an encoded slash, so none is `..`."""
        folders = [self._folder]
        for part in key.split("/")[:-1][:_FOLDER_DEPTH]:
            folders.append(folders[-1] / quote(f"{part}/", safe=""))
        return folders

    def _file(self, key: str) -> Path:
        return self._folders(key)[-1] / quote(key, safe="")

    def _write(self, key: str, value: str) -> None:
        """Writes atomically: a crash leaves the old value or the new one, and never a part."""
        descriptor, draft = tempfile.mkstemp(prefix=_UNFINISHED[0], dir=self._folder)
        with os.fdopen(descriptor, "wb") as file:
            file.write(value.encode())
            file.flush()
            os.fsync(descriptor)
        self._move(Path(draft), key)
        _sync(self._folders(key)[-1])

    def _move(self, file: Path, key: str) -> None:
        """Makes the key's folders if they are missing, which a `delete` can also bring about."""
        for _ in range(_TRIES - 1):
            with suppress(FileNotFoundError):
                file.replace(self._file(key))
                return
            for folder in self._folders(key):
                with suppress(FileExistsError, FileNotFoundError):
                    folder.mkdir(mode=0o700)
                    _sync(folder.parent)
        file.replace(self._file(key))

    def _remove(self, key: str) -> None:
        """Removes the folders that this leaves empty too, since their names hold ids."""
        self._file(key).unlink(missing_ok=True)
        with suppress(OSError):
            for folder in reversed(self._folders(key)[1:]):
                folder.rmdir()


def _sync(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
