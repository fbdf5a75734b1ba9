"""The operator gives a guest her account back, by a code that works once."""

import secrets
import textwrap
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from msgspec import UNSET

from domain.streams.player import (
    Player,
    PlayerRegistered,
    RescueOffered,
    SecretOrigin,
    SecretSet,
    player_stream,
)
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from domain.values.spelling import spelled
from service.limits.inputs import checked_key
from service.players.auth.recovery_secrets import RecoverySecrets
from service.players.auth.standing import require_not_banned
from service.players.finding import Finding
from service.players.registry import Players
from service.store.rows.sign_in_keys import KeyKind, SignInKeys
from service.store.streams import Streams
from service.store.time import Now
from service.usecases.players.signing_in import SigningIn
from service.views.players import Credentials

_CODE_LENGTH = 20
_CODE_LIFE = timedelta(days=3)


class RescueCode(NamedTuple):
    code: str
    expires_at: datetime


@dataclass(frozen=True)
class Rescuing:
    players: Players
    streams: Streams
    finding: Finding
    sign_in_keys: SignInKeys
    secrets: RecoverySecrets
    signing_in: SigningIn
    now: Now

    async def offer(self, player_id: str) -> RescueCode:
        """Makes a guest's rescue code, in place of any earlier one."""
        self.signing_in.require_guests_allowed()
        player = await self.players.require(player_id)
        if not await self._began_as_guest(player):
            problem = "That player is no guest. Whoever signs her in can let her back in."
            raise Refusal(Code.BAD_INPUT, problem)
        code, expires_at = spelled(secrets.token_bytes(), _CODE_LENGTH), self.now() + _CODE_LIFE
        fingerprint = self.sign_in_keys.fingerprint(KeyKind.RESCUE_CODE, code)
        await self.sign_in_keys.claim(KeyKind.RESCUE_CODE, code, player.id)
        await self.players.change(
            player.id,
            lambda guest, _: RescueOffered(
                **guest.next_place, at=self.now(), expires_at=expires_at, fingerprint=fingerprint
            ),
        )
        return RescueCode("-".join(textwrap.wrap(code, 4)), expires_at)

    async def rescue(self, typed: str, secret: str) -> Credentials:
        """Sets a new secret and signs the guest in. With the same secret, it is safe to repeat."""
        self.signing_in.require_guests_allowed()
        code = "".join(filter(str.isalnum, checked_key("code", typed.strip(" \t\r\n")))).upper()
        offered = self.sign_in_keys.fingerprint(KeyKind.RESCUE_CODE, code)
        fingerprint = self.secrets.fingerprint(secret)

        def decide(player: Player, _: list[Event]) -> SecretSet | None:
            rescue, latest = player.rescue, player.secret
            if rescue and rescue.fingerprint == offered and self.now() < rescue.expires_at:
                require_not_banned(player, self.now())
                origin = SecretOrigin.RESCUE
                return SecretSet(
                    **player.next_place, at=self.now(), origin=origin, fingerprint=fingerprint
                )
            if latest and latest.fingerprint == fingerprint:
                return None
            raise _unknown_code()

        player_id = await self.finding.by_key(KeyKind.RESCUE_CODE, code)
        player = await self.players.logged(player_id) if player_id else None
        if player is None:
            raise _unknown_code()
        decide(player, [])  # A code that is used up must not even store a row.
        await self.secrets.set(player.id, secret, decide)
        return await self.signing_in.recover(secret)

    async def _began_as_guest(self, player: Player) -> bool:
        registered, *_ = await self.streams.logged(player_stream(player.id))
        assert isinstance(registered, PlayerRegistered)
        if registered.guest is not UNSET:
            return registered.guest
        # In formats 1 and 2, only an OIDC user is registered at a whole second: her token's `iat`.
        is_studios = KeyKind.EXTERNAL_ID in await self.sign_in_keys.of(player.id)
        return not is_studios and registered.at.microsecond != 0


def _unknown_code() -> Refusal:
    problem = "That rescue code is wrong, used or too old. Check it, or ask for a new one."
    return Refusal(Code.NOT_FOUND, problem, field="code")
