"""Our own bearer tokens: JWTs signed with the server's key."""

from datetime import UTC, datetime, timedelta

import jwt
from fairtable_proofs.values import sha256_hex

from domain.streams.player import KeyUse
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from domain.values.signing import ALGORITHM
from service.players.auth.caller import Caller, Role, Session
from service.players.keys import Keys
from service.settings.sign_in import SignIn

TOKEN_TYPE = "fairtable-token+jwt"
_OURSELVES = "fairtable"
_REFEREE_OF = "referee_of"
_KNOWN_ENDING = "known_ending"
_EARLIER_KEYS = "earlier_keys"


def invalid_token(problem: str = "is not valid") -> Refusal:
    return Refusal(
        Code.UNAUTHENTICATED, f"Your token {problem}. Sign in again.", reason=Reason.TOKEN_INVALID
    )


def issue_token(keys: Keys, bearer: Caller, expires_at: datetime) -> str:
    claims: dict[str, object] = {
        "iss": _OURSELVES,
        "aud": _OURSELVES,
        "sub": bearer.require_player(),
        "exp": int(expires_at.timestamp()),
        "roles": sorted(bearer.roles),
        "guest": bearer.is_guest,
        "sid": bearer.session.id,
        "player_version": bearer.session.player_version,
        _KNOWN_ENDING: bearer.session.known_ending,
    }
    if bearer.groups:
        claims[_REFEREE_OF] = sorted(bearer.groups)
    if trust := bearer.session.earlier_trust:
        claims[_EARLIER_KEYS] = {kid: at.isoformat() for kid, at in trust}
    return keys.signing.sign(TOKEN_TYPE, claims)


def digest_of(token: str) -> str:
    """Identifies a token, without its signature, which can be rewritten and still verify."""
    return sha256_hex(token.rpartition(".")[0].encode())[:32]


def is_ours(token: str) -> bool:
    """Whether the header says that we issued the token. Checks no signature."""
    try:
        return jwt.get_unverified_header(token).get("typ") == TOKEN_TYPE
    except (jwt.PyJWTError, ValueError):
        return False


async def read_token(keys: Keys, token: str, sign_in: SignIn) -> Caller:
    """Checks a token's signature and claims, but not its expiry, which is checked on each use.

    An earlier signing key is accepted unless it is revoked, but only for as long as a token that
    it signed on its last day would last.
    """
    try:
        header = jwt.get_unverified_header(token)
        key = next((key for key in await keys.public() if key.kid == header.get("kid")), None)
        if key is None or sign_in.leaked_at(key.kid) or header.get("typ") != TOKEN_TYPE:
            raise invalid_token()
        claims = jwt.decode(
            token,
            key.verifier(),
            [ALGORITHM],
            audience=_OURSELVES,
            issuer=_OURSELVES,
            options={"verify_exp": False, "require": ["exp", "sub"]},
        )
    except (jwt.PyJWTError, ValueError):
        raise invalid_token() from None
    earlier = claims.get(_EARLIER_KEYS, {}).items()
    trust = tuple(KeyUse(kid, datetime.fromisoformat(at)) for kid, at in earlier)
    if not sign_in.is_sound(trust):
        raise invalid_token()
    expires_at = datetime.fromtimestamp(claims["exp"], UTC)
    if retired_at := await keys.retired_at(key.kid):
        expires_at = min(expires_at, retired_at + timedelta(seconds=sign_in.token_seconds))
    # A token without these claims is older than any sign-out or ban.
    session_id, version = claims.get("sid") or digest_of(token), claims.get("player_version", 0)
    groups = frozenset(claims.get(_REFEREE_OF, ()))
    roles = frozenset(role for role in Role if role in claims["roles"])
    return Caller(
        player_id=claims["sub"],
        roles=roles | {Role.REFEREE} if groups else roles,
        groups=groups,
        session=Session(
            session_id,
            version,
            kid=key.kid,
            earlier_trust=trust,
            known_ending=claims.get(_KNOWN_ENDING),
        ),
        is_guest=claims["guest"],
        expires_at=expires_at,
    )
