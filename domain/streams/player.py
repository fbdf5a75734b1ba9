"""A player: known to the log by our own id, with her name kept apart."""

from collections.abc import Iterable
from datetime import datetime

from domain.values import Value
from domain.values.events import Event
from domain.values.personal_text import PersonalText


def player_stream(player_id: str) -> str:
    return f"player:{player_id}"


class PlayerRegistered(Event, frozen=True, kw_only=True, tag="player.registered"):
    at: datetime
    name: PersonalText


class PlayerRenamed(Event, frozen=True, kw_only=True, tag="player.renamed"):
    """A new name. An erased player is never renamed."""

    at: datetime
    name: PersonalText


class PlayerErased(Event, frozen=True, kw_only=True, tag="player.erased"):
    """`texts` lets a follower clear copies of words whose rows are already gone.

    A second one names any text that she wrote while the first was being committed.
    """

    at: datetime
    texts: tuple[PersonalText, ...]

    @property
    def player_id(self) -> str:
        return self.stream.partition(":")[2]


class Player(Value, frozen=True):
    id: str
    version: int
    name: PersonalText | None
    erased_at: datetime | None = None
    named_at: datetime | None = None
    """For an OIDC user, the `iat` of the token that named her, since tokens can arrive late."""


def fold_player(player_id: str, events: Iterable[Event]) -> Player | None:
    player = None
    for event in events:
        if isinstance(event, PlayerRegistered | PlayerRenamed):
            player = Player(player_id, event.version, event.name, named_at=event.at)
        elif isinstance(event, PlayerErased):
            erased_at = player.erased_at if player and player.erased_at else event.at
            player = Player(player_id, event.version, None, erased_at)
    return player
