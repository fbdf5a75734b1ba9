"""From an `Authorization` value to a caller."""

from dataclasses import replace
from datetime import datetime
from hashlib import sha256

from cachetools import TTLCache

from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from service.players.auth.caller import Caller
from service.players.auth.issuer_keys import MAX_AGE
from service.players.auth.oidc import Oidc
from service.players.auth.oidc_players import OidcPlayers, OidcUser
from service.players.auth.standing import require_good_standing
from service.players.auth.tokens import invalid_token, is_ours, read_token
from service.players.keys import Keys
from service.players.known import KnownPlayers
from service.settings import Settings
from service.settings.limits import WHILE_IN_PLAY
from service.store.time import Now

_REMEMBERED_TOKENS = 20_000
_LONGEST_TOKEN = 16_384
_LONGEST_KEPT_WHOLE = 1024


class Authenticator:
    def __init__(
        self,
        settings: Settings,
        keys: Keys,
        players: KnownPlayers,
        now: Now,
        oidc_players: OidcPlayers,
    ) -> None:
        self._settings = settings
        self._keys = keys
        self._players = players
        self._now = now
        issuer = settings.sign_in.oidc_issuer
        self._oidc = None if issuer is None else Oidc(issuer, settings, now)
        self._oidc_players = oidc_players
        self._verified: TTLCache[str | bytes, tuple[Caller, datetime | None]] = TTLCache(
            _REMEMBERED_TOKENS, WHILE_IN_PLAY
        )
        """Each token's caller, and the time at which its signature must be checked again, if any.
        """

    async def identify(self, authorization: str | None, address: str = "") -> Caller:
        """The caller behind a token. One that is not valid gives a caller with a `rejection`."""
        if not authorization:
            return Caller(address)
        try:
            return await self._bearer(authorization, address)
        except Refusal as refusal:
            return Caller(address, rejection=refusal)

    async def confirm(self, caller: Caller) -> None:
        """Raises unless the caller's token is still valid."""
        now = self._now()
        if caller.expires_at is not None and caller.expires_at <= now:
            raise invalid_token("has expired")
        if caller.is_guest and not self._settings.sign_in.takes_guests:
            raise invalid_token("is a guest's, and this server takes no guests")
        player = await self._players.find(caller.require_player())
        require_good_standing(caller, player, now)

    async def oidc_user(self, token: str) -> OidcUser:
        """Reads an OIDC token that came as an argument. It makes nobody a player."""
        if self._oidc is None:
            problem = "This server has no OIDC sign-in. Set a recovery secret instead."
            raise Refusal(Code.BAD_INPUT, problem, field="oidcToken")
        try:
            if len(token) > _LONGEST_TOKEN:
                raise invalid_token("is too long")
            user, _ = await self._oidc.read_token(token.strip(" \t\r\n"))
        except Refusal as refusal:
            if refusal.code is not Code.UNAUTHENTICATED:
                raise
            # On UNAUTHENTICATED, a client would drop its own token, which is sound.
            problem = f"`oidcToken` was refused: {refusal.message}"
            raise Refusal(Code.BAD_INPUT, problem, field="oidcToken") from None
        return user

    async def _bearer(self, authorization: str, address: str) -> Caller:
        is_short = len(authorization) <= _LONGEST_KEPT_WHOLE
        key = authorization if is_short else sha256(authorization.encode()).digest()
        try:  # The cache's own `get` takes three times as long.
            known = self._verified[key]
        except KeyError:
            known = None
        if known is None or (known[1] is not None and known[1] <= self._now()):
            caller, due = await self._verify(authorization)
            known = self._verified[key] = replace(caller, address=address), due
        caller = known[0]
        await self.confirm(caller)
        return caller if caller.address == address else replace(caller, address=address)

    async def _verify(self, authorization: str) -> tuple[Caller, datetime | None]:
        scheme, _, token = authorization.strip().partition(" ")
        if scheme.lower() != "bearer":
            raise Refusal(
                Code.UNAUTHENTICATED,
                "Send the token as `Bearer <token>`.",
                reason=Reason.TOKEN_INVALID,
            )
        token = token.strip()
        if len(authorization) > _LONGEST_TOKEN:
            raise invalid_token("is too long")
        if self._oidc is None or is_ours(token):
            return await read_token(self._keys, token, self._settings.sign_in), None
        user, caller = await self._oidc.read_token(token)
        caller = replace(caller, player_id=await self._oidc_players.sign_in(user))
        # An OIDC token is checked again later, since its issuer may withdraw the key.
        return caller, self._now() + MAX_AGE

    async def close(self) -> None:
        self._verified.clear()
        if self._oidc is not None:
            await self._oidc.keys.close()
