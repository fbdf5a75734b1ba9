"""Tokens from the operator's own OIDC issuer."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import jwt
import msgspec

from service.players.auth.caller import Caller, Role, Session
from service.players.auth.issuer_keys import IssuerKeys
from service.players.auth.oidc_players import OidcUser
from service.players.auth.tokens import digest_of, invalid_token
from service.players.names import NAMELESS, tidy_name
from service.settings import Settings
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
_ALL_GROUPS = "*"
_OFFICIALS = (Role.REFEREE, Role.ADMIN)

Claims = dict[str, Any]


class _Standard(msgspec.Struct):
    sub: str
    exp: float
    iat: float | None = None
    nbf: float = 0

    def issued_at(self, now: datetime) -> datetime | None:
        """The token's `iat`, but never far in the future, where it would outrank
        every later token.
        """
        if self.iat is None:
            return None
        return datetime.fromtimestamp(min(max(self.iat, 0), (now + _CLOCK_SKEW).timestamp()), UTC)


class Oidc:
    def __init__(self, issuer: str, settings: Settings, now: Now) -> None:
        self.keys = IssuerKeys(issuer, settings.sign_in.oidc_jwks_url, now)
        self._issuer = issuer
        self._settings = settings
        self._now = now

    async def read_token(self, token: str) -> tuple[OidcUser, Caller]:
        """Checks a token. Its caller has no `player_id` yet, since `OidcPlayers` gives that."""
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
        issued_at = standard.issued_at(self._now())
        user = OidcUser(standard.sub, self._name(claims), issued_at or self._now(), issued_at)
        roles, groups = self._powers(claims)
        session = Session(digest_of(token), issued_at=issued_at)
        return user, Caller(roles=roles, groups=groups, expires_at=expires_at, session=session)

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

    def _powers(self, claims: Claims) -> tuple[frozenset[Role], frozenset[str]]:
        """A token's roles, and the groups that limit its referee's role."""
        sign_in = self._settings.sign_in
        words = _words(claims, sign_in.oidc_roles_claim or "roles")
        # Many providers call their own staff "admin", so no official counts in an unnamed claim.
        roles = frozenset(one for one in _OFFICIALS if sign_in.oidc_roles_claim and one in words)
        if sign_in.oidc_service_role in words:
            roles |= {Role.SERVICE}
        if sign_in.oidc_groups_claim is None or Role.REFEREE not in roles:
            return roles, frozenset()
        groups = _words(claims, sign_in.oidc_groups_claim)
        if not groups:  # A teacher who has no class must not become the referee of all.
            return roles - {Role.REFEREE}, groups
        return roles, frozenset() if _ALL_GROUPS in groups else groups

    def _name(self, claims: Claims) -> str:
        path = self._settings.sign_in.oidc_name_claim
        if path is None:  # This also replaces a name that was taken from an earlier token.
            return NAMELESS
        name = _claim(claims, path)
        return tidy_name(name, self._settings.limits) if isinstance(name, str) else ""


def _is_logout(header: dict[str, Any], claims: Claims) -> bool:
    """Whether it is a logout token, which has the same key, audience and subject as a sign-in."""
    events = claims.get("events")
    has_event = isinstance(events, dict) and _LOGOUT_EVENT in events
    return has_event or str(header.get("typ")).lower() in _LOGOUT_TYPES


def _words(claims: Claims, path: str) -> frozenset[str]:
    """A claim that is a list, or words with spaces between them."""
    claim = _claim(claims, path)
    words = claim.split() if isinstance(claim, str) else claim if isinstance(claim, list) else []
    return frozenset(word for word in words if isinstance(word, str))


def _claim(claims: object, path: str) -> object:
    """Follows a dotted path. A claim's own name may hold dots, so the longest match wins."""
    if not isinstance(claims, dict):
        return None
    if path in claims:
        return claims[path]
    outer = max((name for name in claims if path.startswith(f"{name}.")), key=len, default=None)
    return None if outer is None else _claim(claims[outer], path[len(outer) + 1 :])
