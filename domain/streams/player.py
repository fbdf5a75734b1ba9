"""A player: known to the log by our own id, with her name kept apart."""

from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple, TypedDict

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from domain.values import Value
from domain.values.events import Event
from domain.values.personal_text import PersonalText


def player_stream(player_id: str) -> str:
    return f"player:{player_id}"


def player_of(event: Event) -> str:
    """The id of the player in whose stream the event is."""
    return event.stream.partition(":")[2]


class PlayerRegistered(Event, frozen=True, kw_only=True, tag="player.registered"):
    at: datetime
    name: PersonalText
    guest: bool | UnsetType = UNSET
    """Whether the player began as a guest. Formats 1 and 2 don't say."""


class PlayerRenamed(Event, frozen=True, kw_only=True, tag="player.renamed"):
    """A new name. An erased player is never renamed."""

    at: datetime
    name: PersonalText
    by: str | UnsetType = UNSET
    """The player, or the admin who reset the name. Left out, the name came from a provider."""


class PlayerErased(Event, frozen=True, kw_only=True, tag="player.erased"):
    """A player was erased. `texts` lets a worker clear copies of words whose rows are gone.

    A second such event names any text that was written while the first was being committed.
    """

    at: datetime
    texts: tuple[PersonalText, ...]

    @property
    def player_id(self) -> str:
        return player_of(self)


class PlayerBanned(Event, frozen=True, kw_only=True, tag="player.banned"):
    """A player was banned. It replaces any earlier ban, and a timed one ends without an event."""

    at: datetime
    by: str
    reason: PersonalText
    until: datetime | None


class PlayerUnbanned(Event, frozen=True, kw_only=True, tag="player.unbanned"):
    at: datetime
    by: str


class TokenIssued(Event, frozen=True, kw_only=True, tag="player.token_issued"):
    """The operator made a token for an existing player, and so could play as that player."""

    at: datetime
    roles: tuple[str, ...]
    expires_at: datetime


class PlayerExported(Event, frozen=True, kw_only=True, tag="player.exported"):
    """The operator took a copy of all that is held on the player."""

    at: datetime


class SignedOut(Event, frozen=True, kw_only=True, tag="player.signed_out"):
    at: datetime
    session: str
    """What a token and its renewals share. Nobody can sign in with it."""
    everywhere: bool


class KeyUse(NamedTuple):
    """A token that this key had signed was believed at this time."""

    kid: str
    at: datetime


Trust = tuple[KeyUse, ...]
"""The keys that a session, secret or link rests on. It ends if one had leaked by then."""


class SecretOrigin(StrEnum):
    FIRST = "FIRST"
    REPLACEMENT = "REPLACEMENT"
    RESCUE = "RESCUE"


class SecretSet(Event, frozen=True, kw_only=True, tag="player.secret_set"):
    """A guest has a new recovery secret. One that she was created with has no such event.

    Any but a first one ends her other sessions, and a rescue's also removes her link.
    """

    at: datetime
    origin: SecretOrigin
    fingerprint: str
    """Tells the secret's row in `sign_in_keys` from any other."""
    session: str = ""
    """The session that set it, which goes on."""
    trust: Trust = ()


class RescueOffered(Event, frozen=True, kw_only=True, tag="player.rescue_offered"):
    """The operator made a one-time code, with which a guest can set a new secret."""

    at: datetime
    expires_at: datetime
    fingerprint: str


class AccountLinked(Event, frozen=True, kw_only=True, tag="player.linked"):
    """A guest became an OIDC user."""

    at: datetime
    trust: Trust = ()


class AliasMade(Event, frozen=True, kw_only=True, tag="player.alias_made"):
    """Says that an OIDC user is a linked guest. It is the only event of that user's own stream.

    It takes version 1, so the database settles a race with the user's first sign-in.
    """

    at: datetime
    player_id: str
    link_version: int | UnsetType = UNSET
    """The version of the guest's `AccountLinked`, which commits with this. Format 2 has none."""


class Place(TypedDict):
    stream: str
    version: int


class Player(Value, frozen=True):
    id: str
    version: int
    name: PersonalText | None
    erased_at: datetime | None = None
    named_at: datetime | None = None
    keeps_name: bool = False
    """Whether the name was set here, so that the provider's no longer replaces it."""
    link: AccountLinked | None = None
    secret: SecretSet | None = None
    """The latest secret that was logged."""
    secret_replaced: SecretSet | None = None
    """The latest secret that ended the player's other sessions."""
    rescue: RescueOffered | None = None
    """The latest rescue code, until it is used."""
    was_rescued: bool = False
    last_ban: PlayerBanned | None = None
    is_ban_lifted: bool = False
    ended_sessions: frozenset[str] = frozenset()
    signed_out_everywhere: SignedOut | None = None

    @property
    def next_place(self) -> Place:
        """The stream and version of the player's next event."""
        return Place(stream=player_stream(self.id), version=self.version + 1)

    def ban(self, now: datetime) -> PlayerBanned | None:
        """The ban that is in force."""
        ban = None if self.is_ban_lifted else self.last_ban
        return ban if ban and (ban.until is None or now < ban.until) else None

    def is_banned(self, now: datetime) -> bool:
        return self.ban(now) is not None

    def may_play(self, now: datetime) -> bool:
        return self.erased_at is None and not self.is_banned(now)

    def after(self, event: Event) -> "Player":
        player = replace(self, version=event.version)
        match event:
            case PlayerErased(at=at):
                return Player(self.id, event.version, None, self.erased_at or at)
            case PlayerRenamed(at=at, name=name, by=by):
                return replace(player, name=name, named_at=at, keeps_name=by is not UNSET)
            case PlayerBanned():
                return replace(player, last_ban=event, is_ban_lifted=False)
            case PlayerUnbanned():
                return replace(player, is_ban_lifted=True)
            case AccountLinked():
                return replace(player, link=event, keeps_name=True)
            case SecretSet(origin=SecretOrigin.FIRST):
                return replace(player, secret=event)
            case SecretSet(origin=SecretOrigin.REPLACEMENT):
                return replace(player, secret=event, secret_replaced=event)
            case SecretSet():
                player = replace(player, secret=event, secret_replaced=event)
                return replace(player, link=None, rescue=None, was_rescued=True)
            case RescueOffered():
                return replace(player, rescue=event)
            case SignedOut(session=session, everywhere=everywhere):
                player = replace(player, ended_sessions=self.ended_sessions | {session})
                return replace(player, signed_out_everywhere=event) if everywhere else player
        return player


def fold_player(
    player_id: str, events: Iterable[Event], since: Player | None = None
) -> Player | None:
    player = since
    for event in events:
        if isinstance(event, PlayerRegistered):
            player = Player(player_id, event.version, event.name, named_at=event.at)
        elif player is not None:
            player = player.after(event)
    return player
