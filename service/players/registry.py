"""The players that the log knows."""

from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from datetime import datetime

from cachetools import TTLCache

from domain.streams.player import (
    Player,
    PlayerErased,
    PlayerExported,
    PlayerRegistered,
    PlayerRenamed,
    fold_player,
    player_stream,
)
from domain.values.events import Event
from domain.values.personal_text import PersonalText
from service.limits.inputs import checked_id, not_found
from service.players.names import NAMELESS, shown_name
from service.players.texts import Texts
from service.settings.limits import WHILE_IN_PLAY
from service.settings.sign_in import SignIn
from service.store.database import DatabaseUnavailable
from service.store.rows.text_rows import TextRow
from service.store.streams import DamagedStream, Streams
from service.store.time import Now

_SHORT_STREAM = 3
_REMEMBERED_PLAYERS = 20_000

Decide = Callable[[Player, list[Event]], Event | None]
"""Gives a player's next event, or none, from the player and the player's events so far."""


class Players:
    def __init__(self, streams: Streams, texts: Texts, sign_in: SignIn, now: Now) -> None:
        self._hides_providers_names = bool(sign_in.oidc_issuer) and not sign_in.oidc_name_claim
        self._streams = streams
        self._texts = texts
        self._now = now
        self._folded: TTLCache[str, tuple[Player, Event]] = TTLCache(
            _REMEMBERED_PLAYERS, WHILE_IN_PLAY
        )
        """Cached players, each with the last event that was applied."""

    async def find(self, player_id: str) -> Player | None:
        """The player, if there is one. Of a long stream it reads only the new events."""
        stream = player_stream(player_id)
        player, last = self._folded.get(player_id) or (None, None)
        events = await self._streams.read(stream, after=last.version - 1 if last else 0)
        if last and events[:1] != [last]:  # The log was restored.
            self._folded.pop(player_id, None)
            player, events = None, await self._streams.read(stream)
        player = fold_player(player_id, events[1:] if player else events, since=player)
        if player and player.version > _SHORT_STREAM:
            self._folded[player_id] = (player, events[-1])
        return player

    async def require(self, player_id: str) -> Player:
        """The player with an id that somebody typed. Raises if that player is unknown or erased."""
        player = await self.find(checked_id("player", player_id))
        if player is None or player.erased_at is not None:
            raise not_found("player")
        return player

    async def name(self, player_id: str) -> str | None:
        try:
            player = await self.find(player_id)
        # One damaged player must not spoil every list and match that shows the name.
        except DamagedStream:
            return None
        stored = await self._texts.words(player.name if player else None)
        if player and stored and self._hides_providers_names and _is_named_by_a_provider(player):
            return NAMELESS
        return stored and shown_name(stored)

    async def logged(self, player_id: str) -> Player | None:
        """The player as the log itself has her, for an answer that must not rest on a copy."""
        return fold_player(player_id, await self._streams.logged(player_stream(player_id)))

    async def register(
        self, player_id: str, name: str, named_at: datetime | None = None, *, guest: bool = False
    ) -> None:
        """Registers a player, unless that player exists."""
        stream, row = player_stream(player_id), TextRow.salted(player_id, name)

        async def decide(events: list[Event]) -> list[Event]:
            at = named_at or self._now()
            event = PlayerRegistered(
                stream=stream, version=1, at=at, name=row.stand_in, guest=guest
            )
            return [] if events else [event]

        await self._streams.change(stream, decide, row)

    async def change(self, player_id: str, decide: Decide, words: TextRow | None = None) -> None:
        """Adds an event to a player's stream. Raises if the player is unknown or erased."""

        async def unless_gone(events: list[Event]) -> list[Event]:
            player = fold_player(player_id, events)
            if player is None or player.erased_at is not None:
                raise not_found("player")
            event = decide(player, events)
            return [] if event is None else [event]

        await self._streams.change(player_stream(player_id), unless_gone, words)

    async def follow_name(self, seen: Player, name: str, named_at: datetime) -> None:
        """Takes the provider's name for a player, unless the name was set here or
        has just changed.
        """
        row = TextRow.salted(seen.id, name)

        def decide(player: Player, _: list[Event]) -> Event | None:
            renamed = PlayerRenamed(**player.next_place, at=named_at, name=row.stand_in)
            return renamed if player.version == seen.version else None

        with suppress(DatabaseUnavailable):  # A failed renaming is no reason to refuse the sign-in.
            if name and not seen.keeps_name and name != await self._texts.words(seen.name):
                await self.change(seen.id, decide, row)

    async def note_export(self, player_id: str) -> None:
        """Logs that the operator took a copy of a player's data."""
        await self.change(
            player_id, lambda player, _: PlayerExported(**player.next_place, at=self._now())
        )

    async def note_erasure(self, player_id: str) -> list[PlayerErased]:
        """Logs an erasure, which ends the player's tokens and lists the texts still
        to be deleted.
        """
        stream = player_stream(player_id)

        async def decide(events: list[Event]) -> list[Event]:
            if fold_player(player_id, events) is None:
                raise not_found("player")
            noted = _erasures_in(events)
            named = {text.digest for note in noted for text in note.texts}
            unnamed = await self._texts.digests_of(player_id) - named
            if noted and not unnamed:
                return []
            texts, version = tuple(map(PersonalText, sorted(unnamed))), len(events) + 1
            return [PlayerErased(stream=stream, version=version, at=self._now(), texts=texts)]

        return _erasures_in(await self._streams.change(stream, decide))

    async def erased(self) -> AsyncIterator[PlayerErased]:
        """The first erasure of each erased player, in the order of their ids."""
        async for head in self._streams.heads(player_stream("")):
            if head.version > 1 and (
                noted := _erasures_in(await self._streams.logged(head.stream))
            ):
                yield noted[0]


def _is_named_by_a_provider(player: Player) -> bool:
    """Only such a name is dated by a token's `iat`, which is a whole second."""
    return not player.keeps_name and player.named_at is not None and not player.named_at.microsecond


def _erasures_in(events: list[Event]) -> list[PlayerErased]:
    return [event for event in events if isinstance(event, PlayerErased)]
