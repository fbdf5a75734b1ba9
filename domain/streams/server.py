"""What a deployment knows about itself."""

from datetime import datetime

from domain.values.events import Event
from domain.values.formats import new_in_format_2
from domain.values.signing import PublicKey

KEYS_STREAM = "server:keys"
SECRET_STREAM = "server:secret"
UPGRADES_STREAM = "server:upgrades"


class KeyPublished(Event, frozen=True, kw_only=True, tag="server.key-published"):
    at: datetime
    key: PublicKey


@new_in_format_2
class UpgradeFinished(Event, frozen=True, kw_only=True, tag="server.upgrade-finished"):
    """No process of release 1.0 is left, so later events may be of format 2."""

    at: datetime


class SecretKept(Event, frozen=True, kw_only=True, tag="server.secret"):
    """The secret that ids derive from. It is in the log so that it outlives any signing key."""

    secret: str

    def __repr__(self) -> str:
        return "SecretKept()"
