"""One part of a store, with JSON for values. clients/README.md lists the keys."""

import asyncio
import json
from dataclasses import dataclass, field, replace
from typing import Any

from fairtable_client.stores import Store


@dataclass(frozen=True)
class Shelf:
    store: Store
    prefix: str = ""
    _lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    def under(self, *names: str) -> "Shelf":
        return replace(self, prefix=f"{self.prefix}{'/'.join(names)}/")

    async def get(self, name: str) -> Any:
        text = await self.store.get(self.prefix + name)
        return None if text is None else json.loads(text)

    async def set(self, name: str, value: Any) -> None:
        await self.store.set(self.prefix + name, json.dumps(value))

    async def set_default(self, name: str, value: Any) -> Any:
        """Gives the kept value. Of two tasks that find none, both get the first one's."""
        async with self._lock:
            if (kept := await self.get(name)) is not None:
                return kept
            await self.set(name, value)
            return value

    async def delete(self, name: str) -> None:
        await self.store.delete(self.prefix + name)

    async def names(self) -> list[str]:
        return sorted(key.removeprefix(self.prefix) for key in await self.store.keys(self.prefix))

    async def items(self) -> dict[str, Any]:
        found = {name: await self.get(name) for name in await self.names()}
        return {name: value for name, value in found.items() if value is not None}
