"""A player keeps her account beyond one token, and ends the tokens that she no longer wants."""

from dataclasses import dataclass
from enum import StrEnum

from domain.streams.player import Player, SecretOrigin, SecretSet, SignedOut
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from domain.values.reasons import Reason
from service.players.auth.authenticator import Authenticator
from service.players.auth.caller import Caller
from service.players.auth.oidc_players import OidcPlayers, OidcUser
from service.players.auth.recovery_secrets import RecoverySecrets, checked_secret
from service.players.auth.standing import require_good_standing
from service.players.daily_limits import SECRETS_A_DAY, SIGN_OUTS_A_DAY, require_fewer_than
from service.players.finding import Finding
from service.players.registry import Players
from service.store.time import Now
from service.usecases.players.erasing import Erasing, Erasure
from service.views.lookups import Lookups
from service.views.players import PlayerView

_TRIES = 5


class SecretStatus(StrEnum):
    """REGISTERED: it signs the guest in. OTHER: another secret does. NONE: she has no secret."""

    REGISTERED = "REGISTERED"
    OTHER = "OTHER"
    NONE = "NONE"


@dataclass(frozen=True)
class Accounts:
    players: Players
    finding: Finding
    secrets: RecoverySecrets
    authenticator: Authenticator
    oidc_players: OidcPlayers
    erasing: Erasing
    lookups: Lookups
    now: Now

    async def secret_status(self, caller: Caller, typed: str) -> SecretStatus:
        fingerprint = self.secrets.fingerprint(typed)
        registered = await self.secrets.registered(await self._guest(caller))
        if registered is None:
            return SecretStatus.NONE
        is_same = registered.fingerprint == fingerprint
        return SecretStatus.REGISTERED if is_same else SecretStatus.OTHER

    async def set_recovery_secret(
        self, caller: Caller, typed: str, current: str | None
    ) -> PlayerView:
        """Sets a guest's first secret, or replaces hers. It is safe to repeat."""
        guest, fingerprint = await self._guest(caller), self.secrets.fingerprint(typed)
        seen = await self.secrets.registered(guest)
        if seen and seen.fingerprint != fingerprint:
            self.secrets.require_known(seen, current, "current")

        def decide(player: Player, events: list[Event]) -> SecretSet | None:
            require_good_standing(caller, player, self.now())
            old = self.secrets.logged(player.secret) if player.secret else seen
            if old and old.fingerprint == fingerprint:
                return None
            self.secrets.require_known(old, current, "current")
            earlier = [event.at for event in events if isinstance(event, SecretSet)]
            require_fewer_than(SECRETS_A_DAY, "new secrets", earlier, self.now())
            return SecretSet(
                **player.next_place,
                at=self.now(),
                origin=SecretOrigin.REPLACEMENT if old else SecretOrigin.FIRST,
                fingerprint=fingerprint,
                session=caller.session.id,
                # No leaked key can replace a secret, so the new one is as sound as the old.
                trust=old.trust if old else caller.session.trust(self.now()),
            )

        await self.secrets.set(guest.id, typed, decide)
        return PlayerView(self.lookups, guest.id)

    async def link_account(self, caller: Caller, oidc_token: str, secret: str | None) -> PlayerView:
        """Makes an OIDC user the same player as the calling guest. It is safe to repeat."""
        await self._guest(caller)
        user = await self.authenticator.oidc_user(oidc_token)
        for _ in range(_TRIES):
            if await self._link(caller, user, secret):
                return PlayerView(self.lookups, caller.require_player())
        problem = "Your other requests got in the way. Send one at a time."
        raise Refusal(Code.RATE_LIMITED, problem, retry_after=1)

    async def delete_me(self, caller: Caller, secret: str | None) -> Erasure:
        if await self.finding.is_guest(caller):
            await self._proven_guest(caller, secret)
        elif secret:
            checked_secret(secret)
        return await self.erasing.erase(caller.require_player())

    async def sign_out(self, caller: Caller, everywhere: bool) -> bool:
        player_id, session = caller.require_player(), caller.session
        if everywhere and not session.is_dated:
            raise Refusal(
                Code.BAD_INPUT,
                "Your provider's tokens have no `iat`, so old ones can't be told from new ones. "
                "Sign out of each device instead.",
                field="everywhere",
            )

        def decide(player: Player, events: list[Event]) -> Event:
            # Each kind of sign-out has its own daily limit, so that a thief can't use up the
            # owner's sign-outs everywhere.
            alike = [
                e.at for e in events if isinstance(e, SignedOut) and e.everywhere == everywhere
            ]
            require_fewer_than(SIGN_OUTS_A_DAY, "sign-outs", alike, self.now())
            return SignedOut(
                **player.next_place, at=self.now(), session=session.id, everywhere=everywhere
            )

        await self.players.change(player_id, decide)
        return True

    async def _link(self, caller: Caller, user: OidcUser, secret: str | None) -> bool:
        """Makes the link. False means that another change came between, so try again."""
        guest = await self._proven_guest(caller, secret)
        if self.oidc_players.is_linked(guest):
            if await self.oidc_players.find(user.subject) != guest.id:
                problem = "You are linked to another user already. Sign in as that user."
                raise Refusal(Code.WRONG_STATUS, problem, reason=Reason.ALREADY_LINKED)
            return True
        player_id = await self.oidc_players.link(user, guest, caller.session.trust(self.now()))
        if player_id not in (None, guest.id):
            raise Refusal(
                Code.WRONG_STATUS,
                "That user is a player already, so nothing was changed. Sign in as her, or link "
                "another user.",
                reason=Reason.ALREADY_A_PLAYER,
            )
        return player_id is not None

    async def _guest(self, caller: Caller) -> Player:
        """The calling guest as the log has her, since a copy may miss her latest secret."""
        # Anyone else's secret would outlive another issuer's control of its user.
        if not await self.finding.is_guest(caller):
            raise Refusal(Code.FORBIDDEN, "This is for guests. You have a sign-in of your own.")
        guest = await self.players.logged(caller.require_player())
        require_good_standing(caller, guest, self.now())
        assert guest is not None
        return guest

    async def _proven_guest(self, caller: Caller, secret: str | None) -> Player:
        guest = await self._guest(caller)
        self.secrets.require_known(await self.secrets.registered(guest), secret, "secret")
        return guest
