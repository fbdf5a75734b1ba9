"""Guests, and tokens that an operator issues."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from uuid import uuid4

from domain.values.errors import Code, Refusal
from service.limits.inputs import checked_id, checked_key, checked_name, not_found
from service.players.auth.caller import Caller, Role
from service.players.auth.tokens import issue_token
from service.players.keys import Keys
from service.players.registry import Players
from service.settings.limits import Limits
from service.settings.sign_in import SignIn
from service.store.time import Now
from service.views.lookups import Lookups
from service.views.players import Credentials, PlayerView


@dataclass(frozen=True)
class SigningIn:
    players: Players
    keys: Keys
    lookups: Lookups
    sign_in: SignIn
    limits: Limits
    now: Now

    async def create_guest(self, name: str) -> Credentials:
        if not self.sign_in.guests:
            raise Refusal(Code.FORBIDDEN, "This server takes no guests. Use its own sign-in.")
        return self._credentials(Caller(player_id=await self._register(name), is_guest=True))

    def renew_token(self, caller: Caller) -> Credentials:
        """Only guests may renew, so that a role ends with the token that the operator issued."""
        player_id = caller.require_player()
        if not caller.is_guest:
            raise Refusal(Code.FORBIDDEN, "Only guests renew here. Ask whoever issued your token.")
        return self._credentials(Caller(player_id=player_id, is_guest=True))

    def me(self, caller: Caller) -> PlayerView | None:
        if caller.player_id is None and caller.rejection is None:
            return None
        return PlayerView(self.lookups, caller.require_player())

    def my_roles(self, caller: Caller) -> list[Role]:
        """Lets a client know whether to offer the referee's desk."""
        if caller.rejection is not None:
            raise caller.rejection
        return sorted(caller.roles)

    async def grant_token(
        self,
        roles: Collection[Role],
        player_id: str | None,
        name: str,
        groups: Collection[str] = (),
    ) -> Credentials:
        """For the operator. Without `player_id`, it makes a new player who is called `name`."""
        limited_to = frozenset(checked_key("group", group) for group in groups)
        if limited_to and Role.REFEREE not in roles:
            raise Refusal(
                Code.BAD_INPUT, "Groups limit only a referee. Add that role, or no group."
            )
        if player_id is None:
            player_id = await self._register(name)
        else:
            player = await self.players.find(checked_id("player", player_id))
            if player is None or player.erased_at is not None:
                raise not_found("player")
        return self._credentials(
            Caller(player_id=player_id, roles=frozenset(roles), groups=limited_to)
        )

    async def _register(self, name: str) -> str:
        player_id = str(uuid4())
        await self.players.register(player_id, checked_name(name, self.limits))
        return player_id

    def _credentials(self, bearer: Caller) -> Credentials:
        lifetime = timedelta(seconds=self.sign_in.token_seconds)
        expires_at = (self.now() + lifetime).replace(microsecond=0)
        token = issue_token(self.keys, bearer, expires_at)
        return Credentials(token, expires_at, PlayerView(self.lookups, bearer.require_player()))
