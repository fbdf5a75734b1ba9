"""The player whom an OIDC user stands for."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from typing import NamedTuple

from msgspec import UNSET

from domain.streams.player import AccountLinked, AliasMade, Player, Trust, player_stream
from domain.streams.server_secret import ServerSecret
from service.players.blocks import Blocks
from service.players.names import NAMELESS
from service.players.registry import Players
from service.settings.sign_in import SignIn
from service.store.log import Conflict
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


class _Found(NamedTuple):
    own_id: str
    player: Player | None
    erased: str | None
    """The user's last player who was erased, if there is one."""


@dataclass(frozen=True)
class OidcPlayers:
    players: Players
    blocks: Blocks
    streams: Streams
    secret: ServerSecret
    settings: SignIn
    now: Now

    async def sign_in(self, user: OidcUser) -> str:
        """The user's player, whom a first token creates. After an erasure, a newer one makes
        another.
        """
        own_id, player, erased = await self._look_up(user.subject, user.is_later_than)
        if player is None:
            if erased is not None:
                await self.blocks.pass_on(erased, to=own_id)
            await self.players.register(own_id, user.name or NAMELESS, user.named_at)
            # A guest may have linked this user in the meantime.
            player = (await self._look_up(user.subject, user.is_later_than)).player
        # An older token must not change the name back.
        elif player.named_at and user.is_later_than(player.named_at):
            await self.players.follow_name(player, user.name, user.named_at)
        return player.id if player else own_id

    async def link(self, user: OidcUser, guest: Player, trust: Trust) -> str | None:
        """Makes the user that guest, unless the user is a player already. Returns the user's
        player, or None if either has changed meanwhile.
        """
        own_id, player, erased = await self._look_up(user.subject, user.is_later_than)
        if player is not None:
            return player.id
        linked = AccountLinked(**guest.next_place, at=self.now(), trust=trust)
        alias = AliasMade(
            stream=player_stream(own_id),
            version=1,
            at=linked.at,
            player_id=guest.id,
            link_version=linked.version,
        )
        try:
            await self.streams.append([linked, alias])
        except Conflict:
            return None
        if erased is not None:
            await self.blocks.pass_on(erased, to=guest.id)
        return guest.id

    def is_linked(self, guest: Player) -> bool:
        return guest.link is not None and self.settings.is_sound(guest.link.trust)

    async def find(self, subject: str) -> str | None:
        """The player that a fresh token with this subject would sign in, if there is one."""
        player = (await self._look_up(subject, lambda _: True)).player
        return player.id if player else None

    async def _look_up(self, subject: str, is_later_than: Callable[[datetime], bool]) -> _Found:
        """The id that derives from the user's subject, and the player behind it.

        After each erasure and each link that was removed, the user has a new id.
        """
        erased = None
        for ended in count():
            issuer = self.settings.oidc_issuer or ""
            own_id = self.secret.derive_id("oidc", issuer, subject, str(ended))
            player = await self.players.find(own_id)
            if player is None and (alias := await self._alias(own_id)):
                player = await self.players.logged(alias.player_id)
                if player and not player.erased_at and not self._holds(alias, player):
                    continue
            if not (player and player.erased_at and is_later_than(player.erased_at)):
                break
            erased = player.id
        return _Found(own_id, player, erased)

    async def _alias(self, own_id: str) -> AliasMade | None:
        match await self.streams.read(player_stream(own_id)):
            case [AliasMade() as alias]:
                return alias
        return None

    def _holds(self, alias: AliasMade, guest: Player) -> bool:
        if alias.link_version is UNSET:
            return not guest.was_rescued
        is_latest = guest.link is not None and guest.link.version == alias.link_version
        return is_latest and self.is_linked(guest)
