"""Where a client keeps its session, secrets and receipts."""

import asyncio
import os
import tempfile
from pathlib import Path
from typing import Protocol
from urllib.parse import quote, unquote

# Percent-encoding escapes this sign, so no key's file starts with it.
_UNFINISHED = "+"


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
    """One file for each key, that only its owner can read."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._folder = Path(folder)
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    async def get(self, key: str) -> str | None:
        try:
            return (await asyncio.to_thread(self._file(key).read_bytes)).decode("utf-8-sig")
        except FileNotFoundError:
            return None

    async def set(self, key: str, value: str) -> None:
        await asyncio.to_thread(self._write, key, value)

    async def delete(self, key: str) -> None:
        await asyncio.to_thread(self._file(key).unlink, missing_ok=True)

    async def keys(self, prefix: str) -> list[str]:
        names = await asyncio.to_thread(os.listdir, self._folder)
        keys = (unquote(name) for name in names if not name.startswith(_UNFINISHED))
        return [key for key in keys if key.startswith(prefix)]

    def _file(self, key: str) -> Path:
        return self._folder / quote(key, safe="")

    def _write(self, key: str, value: str) -> None:
        """Writes a file atomically: a crash leaves the old value or the new one,
        and never a part.
        """
        descriptor, draft = tempfile.mkstemp(prefix=_UNFINISHED, dir=self._folder)
        with os.fdopen(descriptor, "wb") as file:
            file.write(value.encode())
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(self._file(key))
        if os.name == "posix":
            folder = os.open(self._folder, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
