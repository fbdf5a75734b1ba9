"""The caller, as use cases know her."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from domain.streams.player import KeyUse, Player, PlayerBanned, SecretSet, SignedOut, Trust
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from projections.index.times import microseconds

_SIGN_IN = "Sign in first: send `Authorization: Bearer <token>`. `createGuest` gives you a token."


class Role(StrEnum):
    """A REFEREE rules on disputes. An ADMIN erases and bans players. A SERVICE is a studio's own
    server: it sees every match as a spectator would, and takes no seat.
    """

    REFEREE = "referee"
    ADMIN = "admin"
    SERVICE = "service"


class Session(NamedTuple):
    """One sign-in: a token, and those that renew it."""

    id: str = ""
    player_version: int | None = None
    """For a token of ours, how many events the player's stream had at sign-in. It needs no clock.
    """
    issued_at: datetime | None = None
    """For an OIDC token, its `iat`, if it has one."""
    kid: str | None = None
    """For a token of ours, the key that signed it."""
    earlier_trust: Trust = ()
    """The other keys that it rests on, so that no renewal outruns a key's revocation."""
    known_ending: int | None = None
    """For a token of ours, `last_ending` at sign-in. Tokens from before format 3 have none."""

    def trust(self, now: datetime) -> Trust:
        """The keys that something rests on if this session does it now."""
        others = (use for use in self.earlier_trust if use.kid != self.kid)
        return (*others, KeyUse(self.kid, now)) if self.kid else self.earlier_trust

    @property
    def is_dated(self) -> bool:
        return self.player_version is not None or self.issued_at is not None

    def began_before(self, event: PlayerBanned | SecretSet | SignedOut | None) -> bool:
        if event is None:
            return False
        if self.player_version is not None:
            # A restore gives out versions again, so a token can seem newer than a later event.
            if self.known_ending is None:
                is_unknown = event.format >= 3
            else:
                is_unknown = microseconds(event.at) > self.known_ending
            return is_unknown or self.player_version < event.version
        return self.issued_at is not None and self.issued_at <= event.at


def last_ending(player: Player) -> int:
    """When the player's sessions were last ended, in microseconds since 1970, or else 0."""
    endings = (player.last_ban, player.secret_replaced, player.signed_out_everywhere)
    return max((microseconds(event.at) for event in endings if event), default=0)


_NO_SESSION = Session()


@dataclass(frozen=True, slots=True)
class Caller:
    address: str = ""
    player_id: str | None = None
    roles: frozenset[Role] = frozenset()
    is_guest: bool = False
    expires_at: datetime | None = None
    rejection: Refusal | None = None
    """Why the caller's token is not valid. It is raised only where a player is needed."""
    groups: frozenset[str] = frozenset()
    """The groups that the caller's role as a referee is limited to. Empty means all."""
    session: Session = _NO_SESSION

    @property
    def is_service(self) -> bool:
        return Role.SERVICE in self.roles

    def referees(self, group: str | None) -> bool:
        """Whether the caller is a referee of a match in that group, or of one in no group."""
        return Role.REFEREE in self.roles and (not self.groups or group in self.groups)

    def require_player(self) -> str:
        if self.player_id is None:
            raise self.rejection or Refusal(
                Code.UNAUTHENTICATED, _SIGN_IN, reason=Reason.NOT_SIGNED_IN
            )
        return self.player_id

    def require_seat_taker(self) -> str:
        """As `require_player`, for a request that may give the caller a seat."""
        if self.is_service:
            raise Refusal(Code.FORBIDDEN, "A service takes no seat. Use `arrangeMatch` instead.")
        return self.require_player()

    def require_role(self, *roles: Role) -> str:
        """Raises unless the caller has one of the roles."""
        player_id = self.require_player()
        if self.roles.isdisjoint(roles):
            wanted = " or ".join(roles)
            raise Refusal(
                Code.FORBIDDEN,
                f"This needs the {wanted} role. Ask the operator for it.",
                reason=Reason.ROLE_MISSING,
            )
        return player_id
