"""Guests' recovery secrets. A row finds a secret's player, and the log says if it still counts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from domain.streams.player import Player, SecretSet, Trust
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from domain.values.reasons import Reason
from service.limits.inputs import checked_key
from service.players.finding import Finding
from service.players.registry import Players
from service.settings.sign_in import SignIn
from service.store.rows.sign_in_keys import KeyKind, SignInKeys

_SHORTEST_SECRET = 22
_FEWEST_DIFFERENT_CHARACTERS = 8


class Registered(NamedTuple):
    """The secret that signs a guest in."""

    fingerprint: str
    trust: Trust = ()


@dataclass(frozen=True)
class RecoverySecrets:
    players: Players
    finding: Finding
    sign_in_keys: SignInKeys
    sign_in: SignIn

    def fingerprint(self, typed: str, field: str = "secret") -> str:
        return self.sign_in_keys.fingerprint(KeyKind.RECOVERY_SECRET, checked_secret(typed, field))

    async def registered(self, player: Player) -> Registered | None:
        if player.secret is None:
            found = await self.sign_in_keys.fingerprint_of(player.id, KeyKind.RECOVERY_SECRET)
            return Registered(found) if found else None
        return self.logged(player.secret)

    def logged(self, event: SecretSet) -> Registered | None:
        """The secret that an event set, unless that was done with a leaked key."""
        is_sound = self.sign_in.is_sound(event.trust)
        return Registered(event.fingerprint, event.trust) if is_sound else None

    async def holder(self, typed: str) -> tuple[Player, Trust] | None:
        """The player whom a secret signs in, and the keys that it rests on."""
        player_id = await self.finding.by_key(KeyKind.RECOVERY_SECRET, checked_secret(typed))
        player = await self.players.logged(player_id) if player_id else None
        registered = await self.registered(player) if player else None
        if player and registered and registered.fingerprint == self.fingerprint(typed):
            return player, registered.trust
        return None

    def require_known(self, registered: Registered | None, typed: str | None, field: str) -> None:
        """Refuses a caller who does not know the secret, if there is one."""
        given = self.fingerprint(typed, field) if typed else None
        if registered and given != registered.fingerprint:
            problem = f"This needs your present recovery secret. Give it as `{field}`."
            raise Refusal(Code.FORBIDDEN, problem, reason=Reason.SECRET_NEEDED, field=field)

    async def claim_first(self, typed: str, player_id: str) -> str:
        """Gives a secret to a player who is about to be created. Returns whose secret it is."""
        secret = _strong(typed, "recoverySecret")
        return await self.sign_in_keys.claim(KeyKind.RECOVERY_SECRET, secret, player_id)

    async def set(
        self, player_id: str, typed: str, decide: Callable[[Player, list[Event]], SecretSet | None]
    ) -> None:
        """Sets a secret, unless `decide` refuses. After a crash the old or the new one works."""
        secret = _strong(typed, "secret")
        if await self.sign_in_keys.claim(KeyKind.NEXT_SECRET, secret, player_id) != player_id:
            raise weak_secret("secret")  # Two players chose it, so it is not random.
        await self.players.change(player_id, decide)
        await self.sign_in_keys.promote(secret, player_id)


def weak_secret(field: str) -> Refusal:
    problem = f"That `{field}` could be guessed. Use {_SHORTEST_SECRET} random characters or more."
    return Refusal(Code.BAD_INPUT, problem, field=field)


def _strong(typed: str, field: str) -> str:
    secret = checked_secret(typed, field)
    if len(secret) < _SHORTEST_SECRET or len(set(secret)) < _FEWEST_DIFFERENT_CHARACTERS:
        raise weak_secret(field)
    return secret


def checked_secret(typed: str, field: str = "secret") -> str:
    """Trims a secret, since a pasted one often brings a space or a line break."""
    return checked_key(field, typed.strip(" \t\r\n"))
