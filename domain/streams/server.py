"""What a deployment knows about itself."""

from datetime import datetime

from domain.values.events import Event
from domain.values.signing import PublicKey

KEYS_STREAM = "server:keys"
SECRET_STREAM = "server:secret"


class KeyPublished(Event, frozen=True, kw_only=True, tag="server.key-published"):
    at: datetime
    key: PublicKey


class UpgradeFinished(Event, frozen=True, kw_only=True, tag="server.upgrade-finished"):
    """Marks where a log of format 2 began to rate results by the current rules."""

    at: datetime


class SecretKept(Event, frozen=True, kw_only=True, tag="server.secret"):
    """The secret that ids derive from. It is in the log so that it outlives any signing key."""

    secret: str

    def __repr__(self) -> str:
        return "SecretKept()"
