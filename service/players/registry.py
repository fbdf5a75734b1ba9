"""The players that the log knows."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import datetime

from domain.streams.player import (
    Player,
    PlayerErased,
    PlayerRegistered,
    PlayerRenamed,
    fold_player,
    player_stream,
)
from domain.values.events import Event
from domain.values.personal_text import PersonalText
from service.limits.inputs import not_found
from service.players.texts import Texts
from service.store.streams import Streams
from service.store.text_rows import TextRow
from service.store.time import Now


@dataclass(frozen=True)
class Players:
    streams: Streams
    texts: Texts
    now: Now

    async def find(self, player_id: str) -> Player | None:
        return fold_player(player_id, await self.streams.read(player_stream(player_id)))

    async def name(self, player_id: str) -> str | None:
        player = await self.find(player_id)
        return await self.texts.words(player.name if player else None)

    async def register(self, player_id: str, name: str, named_at: datetime | None = None) -> None:
        """Does nothing if that player exists."""
        stream, row = player_stream(player_id), TextRow.salted(player_id, name)

        async def decide(events: list[Event]) -> list[Event]:
            at = named_at or self.now()
            event = PlayerRegistered(stream=stream, version=1, at=at, name=row.stand_in)
            return [] if events else [event]

        await self.streams.change(stream, decide, row)

    async def rename(self, player: Player, name: str, named_at: datetime | None = None) -> None:
        """Does nothing if she was renamed or erased since `player` was read."""
        stream, row = player_stream(player.id), TextRow.salted(player.id, name)

        async def decide(events: list[Event]) -> list[Event]:
            if len(events) != player.version:
                return []
            version, at = player.version + 1, named_at or self.now()
            return [PlayerRenamed(stream=stream, version=version, at=at, name=row.stand_in)]

        await self.streams.change(stream, decide, row)

    async def note_erasure(self, player_id: str) -> list[PlayerErased]:
        """Ends her tokens, and logs each text of hers that no earlier erasure names."""
        stream = player_stream(player_id)

        async def decide(events: list[Event]) -> list[Event]:
            if not events:
                raise not_found("player")
            noted = _erasures_in(events)
            named = {text.digest for note in noted for text in note.texts}
            unnamed = await self.texts.digests_of(player_id) - named
            if noted and not unnamed:
                return []
            texts, version = tuple(map(PersonalText, sorted(unnamed))), len(events) + 1
            return [PlayerErased(stream=stream, version=version, at=self.now(), texts=texts)]

        return _erasures_in(await self.streams.change(stream, decide))

    async def erased(self) -> AsyncIterator[PlayerErased]:
        """The first erasure of each erased player, in the order of their ids."""
        async for head in self.streams.heads(player_stream("")):
            if head.version > 1 and (noted := _erasures_in(await self.streams.logged(head.stream))):
                yield noted[0]


def _erasures_in(events: list[Event]) -> list[PlayerErased]:
    return [event for event in events if isinstance(event, PlayerErased)]
