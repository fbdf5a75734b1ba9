"""Tokens for guests and a studio's own users, and those that an operator issues."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from uuid import uuid4

from domain.streams.player import Player, TokenIssued, Trust
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from service.limits.inputs import checked_key
from service.players.auth.caller import Caller, Role
from service.players.auth.issuing import Issued, Issuing
from service.players.auth.recovery_secrets import RecoverySecrets, weak_secret
from service.players.auth.standing import Banned
from service.players.blocks import Blocks
from service.players.finding import Finding
from service.players.names import NAMELESS, checked_name, tidy_name
from service.players.registry import Players
from service.settings.limits import Limits
from service.settings.sign_in import SignIn
from service.store.rows.sign_in_keys import KeyKind, SignInKeys
from service.store.time import Now
from service.views.lookups import Lookups
from service.views.players import Credentials, PlayerView

_PLAIN_TOKEN = timedelta(hours=1)


@dataclass(frozen=True)
class SigningIn:
    players: Players
    issuing: Issuing
    finding: Finding
    blocks: Blocks
    secrets: RecoverySecrets
    sign_in_keys: SignInKeys
    lookups: Lookups
    sign_in: SignIn
    limits: Limits
    now: Now

    async def create_guest(self, name: str, secret: str | None = None) -> Credentials:
        """Creates a guest. With the same secret again, it signs the same guest in."""
        self.require_guests_allowed()
        if secret is None:
            return self.sign_in_guest(await self._register(name, guest=True))
        name = checked_name(name, self.limits)
        player_id = await self.secrets.claim_first(secret, str(uuid4()))
        await self.players.register(player_id, name, guest=True)
        if holder := await self.secrets.holder(secret):
            return await self._sign_in_holder(*holder)
        raise weak_secret("recoverySecret")

    async def recover(self, secret: str) -> Credentials:
        self.require_guests_allowed()
        if holder := await self.secrets.holder(secret):
            return await self._sign_in_holder(*holder)
        problem = "No player has that recovery secret. Check it, letter by letter."
        raise Refusal(Code.NOT_FOUND, problem, field="secret")

    async def _sign_in_holder(self, player: Player, trust: Trust) -> Credentials:
        """A banned guest gets no token with which to ask `myBan`, so the refusal says why."""
        ban = player.ban(self.now())
        if ban and (reason := await self.lookups.texts.words(ban.reason)):
            raise Banned(ban, f"The reason: {reason}")
        return self.sign_in_guest(player, trust)

    def sign_in_guest(self, player: Player, trust: Trust = ()) -> Credentials:
        issued = self.issuing.new_session(player, Caller(is_guest=True), trust=trust)
        return self._credentials(issued)

    def require_guests_allowed(self) -> None:
        if not self.sign_in.takes_guests:
            raise Refusal(
                Code.FORBIDDEN,
                "This server takes no guests. Use its own sign-in.",
                reason=Reason.GUESTS_OFF,
            )

    async def renew_token(self, caller: Caller) -> Credentials:
        """Renews a guest's token.

        An official's role ends with the token that the operator issued.
        """
        caller.require_player()
        if not await self.finding.is_guest(caller):
            raise Refusal(Code.FORBIDDEN, "Only guests renew here. Ask whoever issued your token.")
        return self._credentials(self.issuing.same_session(caller))

    def me(self, caller: Caller) -> PlayerView | None:
        if caller.player_id is None and caller.rejection is None:
            return None
        return PlayerView(self.lookups, caller.require_player())

    def my_roles(self, caller: Caller) -> list[Role]:
        """Lets a client know whether to offer the referee's desk."""
        if caller.rejection is not None:
            raise caller.rejection
        return sorted(caller.roles)

    async def sign_in_player(self, external_id: str, name: str | None) -> Credentials:
        """Gives a token for a studio's user.

        An odd name is cleaned, so that it keeps nobody out.
        """
        name = tidy_name(checked_key("name", name), self.limits) if name else ""
        player_id = await self.finding.by_external_id(external_id)
        if player_id is None:
            player_id = await self.sign_in_keys.claim(
                KeyKind.EXTERNAL_ID, external_id, str(uuid4())
            )
            await self.blocks.pass_on(None, to=player_id)
            await self.players.register(player_id, name or NAMELESS)
        player = await self.players.require(player_id)
        issued = self.issuing.new_session(player, Caller())
        await self.players.follow_name(player, name, self.now())
        return self._credentials(issued)

    async def grant_token(
        self,
        roles: Collection[Role],
        player_id: str | None,
        name: str,
        groups: Collection[str] = (),
    ) -> Credentials:
        """For the operator. Without `player_id`, it makes a new player who is called `name`.

        The token is never a guest's, so it can't be renewed, set a secret or make a link.
        """
        terms = Caller(
            roles=frozenset(roles),
            groups=frozenset(checked_key("group", group) for group in groups),
        )
        if terms.groups and Role.REFEREE not in roles:
            problem = "Groups limit only a referee. Add that role, or give no group."
            raise Refusal(Code.BAD_INPUT, problem)
        if player_id is None:
            return self._credentials(self.issuing.new_session(await self._register(name), terms))
        player = await self.players.require(player_id)
        issued = self.issuing.new_session(player, terms, at_most=None if roles else _PLAIN_TOKEN)
        await self._leave_trace(issued, tuple(sorted(role.value for role in terms.roles)))
        return self._credentials(issued)

    async def _leave_trace(self, issued: Issued, roles: tuple[str, ...]) -> None:
        await self.players.change(
            issued.player_id,
            lambda player, _: TokenIssued(
                **player.next_place, at=self.now(), roles=roles, expires_at=issued.expires_at
            ),
        )

    async def _register(self, name: str, *, guest: bool = False) -> Player:
        player_id = str(uuid4())
        await self.players.register(player_id, checked_name(name, self.limits), guest=guest)
        return Player(player_id, version=1, name=None)

    def _credentials(self, issued: Issued) -> Credentials:
        return Credentials(
            issued.token, issued.expires_at, PlayerView(self.lookups, issued.player_id)
        )
