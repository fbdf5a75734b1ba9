"""The caller, as use cases know her."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from domain.values.errors import Code, Refusal

_SIGN_IN = "Sign in first: send `Authorization: Bearer <token>`. `createGuest` gives you a token."


class Role(StrEnum):
    """A REFEREE rules on disputes. An ADMIN erases players."""

    REFEREE = "referee"
    ADMIN = "admin"


@dataclass(frozen=True, slots=True)
class Caller:
    address: str = ""
    player_id: str | None = None
    roles: frozenset[Role] = frozenset()
    is_guest: bool = False
    expires_at: datetime | None = None
    rejection: Refusal | None = None
    """Why the token that she sent is not valid. It is raised only where a player is needed."""

    def require_player(self) -> str:
        if self.player_id is None:
            raise self.rejection or Refusal(Code.UNAUTHENTICATED, _SIGN_IN)
        return self.player_id

    def require_role(self, *roles: Role) -> str:
        """Any one of `roles` will do."""
        player_id = self.require_player()
        if self.roles.isdisjoint(roles):
            wanted = " or ".join(roles)
            raise Refusal(Code.FORBIDDEN, f"This needs the {wanted} role. Ask the operator for it.")
        return player_id
