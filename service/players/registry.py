"""The players that the log knows."""

from datetime import datetime

from domain.streams.player import (
    Player,
    PlayerRegistered,
    PlayerRenamed,
    fold_player,
    player_stream,
)
from service.players.texts import Texts
from service.store.log import Conflict
from service.store.streams import Streams


class Players:
    def __init__(self, streams: Streams, texts: Texts) -> None:
        self._streams = streams
        self._texts = texts

    async def find(self, player_id: str) -> Player | None:
        return fold_player(player_id, await self._streams.read(player_stream(player_id)))

    async def name(self, player_id: str) -> str | None:
        player = await self.find(player_id)
        return await self._texts.words(player.name if player else None)

    async def register(self, player_id: str, name: str, now: datetime) -> None:
        """Raises `Conflict` if that id is taken."""
        text = await self._texts.keep(player_id, name)
        stream = player_stream(player_id)
        await self._streams.append(PlayerRegistered(stream=stream, version=1, at=now, name=text))

    async def rename(self, player: Player, name: str, now: datetime) -> None:
        """Raises `Conflict` if she was renamed or erased since `player` was read."""
        text = await self._texts.keep(player.id, name)
        stream, version = player_stream(player.id), player.version + 1
        try:
            await self._streams.append(
                PlayerRenamed(stream=stream, version=version, at=now, name=text)
            )
        except Conflict:
            await self._texts.table.delete(text.digest)
            raise
