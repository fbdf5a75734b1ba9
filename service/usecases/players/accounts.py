"""A player keeps her account beyond one token, and ends the tokens that she no longer wants."""

from dataclasses import dataclass

from domain.streams.player import AccountLinked, Player, SignedOut
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from domain.values.reasons import Reason
from service.limits.inputs import checked_key
from service.players.auth.authenticator import Authenticator
from service.players.auth.caller import Caller
from service.players.auth.oidc_players import OidcPlayers
from service.players.daily_limits import SIGN_OUTS_A_DAY, require_fewer_than
from service.players.finding import Finding
from service.players.registry import Players
from service.store.rows.sign_in_keys import KeyKind, SignInKeys
from service.store.time import Now
from service.usecases.players.signing_in import SigningIn
from service.views.lookups import Lookups
from service.views.players import Credentials, PlayerView

_SHORTEST_SECRET = 22
_FEWEST_DIFFERENT_CHARACTERS = 8


@dataclass(frozen=True)
class Accounts:
    players: Players
    sign_in_keys: SignInKeys
    finding: Finding
    signing_in: SigningIn
    authenticator: Authenticator
    oidc_players: OidcPlayers
    lookups: Lookups
    now: Now

    async def set_recovery_secret(self, caller: Caller, typed: str) -> PlayerView:
        guest_id, secret = _require_guest(caller), _tidy_secret(typed)
        if len(secret) < _SHORTEST_SECRET or len(set(secret)) < _FEWEST_DIFFERENT_CHARACTERS:
            raise _weak_secret()
        if await self.sign_in_keys.claim(KeyKind.RECOVERY_SECRET, secret, guest_id) != guest_id:
            raise _weak_secret()  # Two players chose it, so it is not random.
        return PlayerView(self.lookups, guest_id)

    async def recover(self, typed: str) -> Credentials:
        self.signing_in.require_guests_allowed()
        player_id = await self.finding.by_key(KeyKind.RECOVERY_SECRET, _tidy_secret(typed))
        if player_id is None:
            problem = "No player has that recovery secret. Check it, letter by letter."
            raise Refusal(Code.NOT_FOUND, problem, field="secret")
        return self.signing_in.sign_in_guest(await self.players.require(player_id))

    async def link_account(self, caller: Caller, oidc_token: str) -> PlayerView:
        """Makes an OIDC user the same player as the calling guest. It is safe to repeat."""
        guest = await self.players.require(_require_guest(caller))
        user = await self.authenticator.oidc_user(oidc_token)
        if guest.is_linked and await self.oidc_players.find(user.subject) != guest.id:
            problem = "You are linked to another user already. Sign in as that user."
            raise Refusal(Code.WRONG_STATUS, problem, reason=Reason.ALREADY_LINKED)
        if await self.oidc_players.link(user, guest.id) != guest.id:
            raise Refusal(
                Code.WRONG_STATUS,
                "That user is a player already, so nothing was changed. Sign in as her, or link "
                "another user.",
                reason=Reason.ALREADY_A_PLAYER,
            )

        def decide(player: Player, _: list[Event]) -> Event | None:
            return None if player.is_linked else AccountLinked(**player.next_place, at=self.now())

        await self.players.change(guest.id, decide)
        return PlayerView(self.lookups, guest.id)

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


def _require_guest(caller: Caller) -> str:
    """Refuses all but guests, since a secret would outlive another issuer's control of its user."""
    player_id = caller.require_player()
    if not caller.is_guest:
        raise Refusal(Code.FORBIDDEN, "This is for guests. You have a sign-in of your own.")
    return player_id


def _tidy_secret(typed: str) -> str:
    """Trims a secret, since a pasted one often brings a space or a line break."""
    return checked_key("secret", typed.strip(" \t\r\n"))


def _weak_secret() -> Refusal:
    return Refusal(
        Code.BAD_INPUT,
        f"That `secret` could be guessed. Use {_SHORTEST_SECRET} random characters or more.",
        field="secret",
    )
