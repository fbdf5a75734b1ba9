"""The player whom an OIDC user stands for."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from typing import NamedTuple

from domain.streams.player import AliasMade, Player, player_stream
from domain.streams.server_secret import ServerSecret
from domain.values.events import Event
from service.players.names import NAMELESS
from service.players.registry import Players
from service.settings.sign_in import SignIn
from service.store.streams import Streams
from service.store.time import Now


class OidcUser(NamedTuple):
    subject: str
    name: str
    """The user's name, or empty if the token has none."""
    named_at: datetime
    issued_at: datetime | None

    def is_later_than(self, time: datetime) -> bool:
        return self.issued_at is not None and self.issued_at > time


@dataclass(frozen=True)
class OidcPlayers:
    players: Players
    streams: Streams
    secret: ServerSecret
    settings: SignIn
    now: Now

    async def sign_in(self, user: OidcUser) -> str:
        """The user's player, whom a first token creates. After an erasure, a newer one makes
        another.
        """
        own_id, player = await self._look_up(user.subject, user.is_later_than)
        if player is None:
            await self.players.register(own_id, user.name or NAMELESS, user.named_at)
            # A guest may have linked this user in the meantime.
            player = await self._behind(own_id)
        # An older token must not change the name back.
        elif player.named_at and user.is_later_than(player.named_at):
            await self.players.follow_name(player, user.name, user.named_at)
        return player.id if player else own_id

    async def link(self, user: OidcUser, guest_id: str) -> str:
        """Makes the user that guest, unless the user is a player already. Returns the user's
        player.
        """
        own_id, player = await self._look_up(user.subject, user.is_later_than)
        if player is not None:
            return player.id
        stream = player_stream(own_id)

        async def decide(events: list[Event]) -> list[Event]:
            alias = AliasMade(stream=stream, version=1, at=self.now(), player_id=guest_id)
            return [] if events else [alias]

        first, *_ = await self.streams.change(stream, decide)
        return first.player_id if isinstance(first, AliasMade) else own_id

    async def find(self, subject: str) -> str | None:
        """The player that a fresh token with this subject would sign in, if there is one."""
        _, player = await self._look_up(subject, lambda _: True)
        return player.id if player else None

    async def _look_up(
        self, subject: str, is_later_than: Callable[[datetime], bool]
    ) -> tuple[str, Player | None]:
        """The id that derives from the user's subject and erasures so far, and the player behind
        it.
        """
        for erasures in count():
            issuer = self.settings.oidc_issuer or ""
            own_id = self.secret.derive_id("oidc", issuer, subject, str(erasures))
            player = await self._behind(own_id)
            if not (player and player.erased_at and is_later_than(player.erased_at)):
                break
        return own_id, player

    async def _behind(self, own_id: str) -> Player | None:
        if player := await self.players.find(own_id):
            return player
        match await self.streams.read(player_stream(own_id)):
            case [AliasMade(player_id=guest_id)]:
                return await self.players.find(guest_id)
        return None
