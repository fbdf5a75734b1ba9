"""Tokens from the operator's own OIDC issuer, and the players that they stand for."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any

import jwt
import msgspec

from domain.streams.player import Player
from domain.streams.server_secret import ServerSecret
from service.limits.inputs import tidy_name
from service.players.auth.caller import Caller, Role
from service.players.auth.issuer_keys import IssuerKeys
from service.players.auth.tokens import invalid_token
from service.players.registry import Players
from service.settings import Settings
from service.store.database import DatabaseUnavailable
from service.store.time import Now

# Asymmetric only: with a shared secret, the public key itself could serve to sign.
ALGORITHMS = (
    *("RS256", "RS384", "RS512", "PS256", "PS384", "PS512"),
    *("ES256", "ES384", "ES512", "EdDSA"),
)

_CLOCK_SKEW = timedelta(seconds=60)
_REQUIRED_CLAIMS = ["iss", "aud", "sub", "exp"]
_LOGOUT_TYPES = ("logout+jwt", "application/logout+jwt")
_LOGOUT_EVENT = "http://schemas.openid.net/event/backchannel-logout"
_NAMELESS = "Player"
_OFFICIALS = (Role.REFEREE, Role.ADMIN)

Claims = dict[str, Any]


class _Standard(msgspec.Struct):
    sub: str
    exp: float
    iat: float | None = None
    nbf: float = 0

    def is_later_than(self, time: datetime) -> bool:
        return (self.iat or 0) > time.timestamp()

    def issued_at(self, now: datetime) -> datetime:
        """Never far in the future, where it would outrank every later token."""
        if self.iat is None:
            return now
        return datetime.fromtimestamp(min(max(self.iat, 0), (now + _CLOCK_SKEW).timestamp()), UTC)


class Oidc:
    def __init__(
        self,
        issuer: str,
        settings: Settings,
        players: Players,
        secret: ServerSecret,
        now: Now,
    ) -> None:
        self.keys = IssuerKeys(issuer, settings.sign_in.oidc_jwks_url, now)
        self._issuer = issuer
        self._settings = settings
        self._players = players
        self._secret = secret
        self._now = now

    async def read_token(self, token: str) -> Caller:
        """Checks the token. A user's first token also registers her as a player."""
        try:
            claims = await self._verified(token)
            standard = msgspec.convert(claims, _Standard)
            expires_at = datetime.fromtimestamp(standard.exp, UTC)
            standard.sub.encode()
        except jwt.MissingRequiredClaimError as missing:
            raise invalid_token(f"has no `{missing.claim}` claim") from None
        except jwt.InvalidAudienceError:
            raise invalid_token("is meant for another audience") from None
        except jwt.InvalidIssuerError:
            raise invalid_token("comes from an issuer that this server does not accept") from None
        except (jwt.PyJWTError, ValueError, OverflowError, OSError):
            raise invalid_token() from None
        if expires_at <= self._now():
            raise invalid_token("has expired")
        if not standard.sub or standard.nbf > (self._now() + _CLOCK_SKEW).timestamp():
            raise invalid_token()
        roles = _claim(claims, self._settings.sign_in.oidc_roles_claim)
        roles = roles.split() if isinstance(roles, str) else roles
        return Caller(
            player_id=await self._player(standard, claims),
            roles=frozenset(
                role for role in _OFFICIALS if isinstance(roles, list) and role in roles
            ),
            expires_at=expires_at,
        )

    async def _verified(self, token: str) -> Claims:
        header = jwt.get_unverified_header(token)
        if (algorithm := header.get("alg")) not in ALGORITHMS:
            raise jwt.InvalidAlgorithmError
        # Checked before the keys are fetched, so that a foreign token causes no request.
        stated = jwt.decode(token, options={"verify_signature": False, "require": _REQUIRED_CLAIMS})
        if stated["iss"] != self._issuer:
            raise jwt.InvalidIssuerError
        if _is_logout(header, stated):
            raise invalid_token("is a logout token")
        for key in await self.keys.named(header.get("kid")):
            if key.get("alg", algorithm) != algorithm:
                continue
            with suppress(jwt.InvalidSignatureError, jwt.InvalidKeyError, jwt.PyJWKError):
                return jwt.decode(
                    token,
                    jwt.PyJWK(key, algorithm),
                    [algorithm],
                    audience=self._settings.sign_in.oidc_audience,
                    issuer=self._issuer,
                    # Times are checked by the service's own clock.
                    options={"verify_exp": False, "verify_nbf": False, "verify_iat": False},
                )
        raise jwt.InvalidSignatureError

    async def _player(self, token: _Standard, claims: Claims) -> str:
        """The user's player id. After an erasure, a newer token gives her a new id."""
        name, named_at = self._name(claims), token.issued_at(self._now())
        for erasures in count():
            player_id = self._secret.derive_id("oidc", self._issuer, token.sub, str(erasures))
            player = await self._players.find(player_id)
            if player is None:
                await self._players.register(player_id, name or _NAMELESS, named_at)
                break
            if player.erased_at is None:
                await self._follow_name(player, name, token)
                break
            if not token.is_later_than(player.erased_at):
                break
        return player_id

    async def _follow_name(self, player: Player, name: str, token: _Standard) -> None:
        """Renames her only for a newer token, so that an old one can't change the name back."""
        if not (name and player.named_at and token.is_later_than(player.named_at)):
            return
        with suppress(DatabaseUnavailable):  # A name is no reason to keep her out.
            if name != await self._players.name(player.id):
                await self._players.rename(player, name, token.issued_at(self._now()))

    def _name(self, claims: Claims) -> str:
        name = _claim(claims, self._settings.sign_in.oidc_name_claim)
        return tidy_name(name, self._settings.limits) if isinstance(name, str) else ""


def _is_logout(header: dict[str, Any], claims: Claims) -> bool:
    """An issuer signs these with the same key, audience and subject as a sign-in."""
    events = claims.get("events")
    has_event = isinstance(events, dict) and _LOGOUT_EVENT in events
    return has_event or str(header.get("typ")).lower() in _LOGOUT_TYPES


def _claim(claims: object, path: str) -> object:
    """Follows a dotted path. A claim's own name may hold dots, so the longest match wins."""
    if not isinstance(claims, dict):
        return None
    if path in claims:
        return claims[path]
    outer = max((name for name in claims if path.startswith(f"{name}.")), key=len, default=None)
    return None if outer is None else _claim(claims[outer], path[len(outer) + 1 :])
