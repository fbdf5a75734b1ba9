"""Our server's ASGI extension, by which a WebSocket's usual messages pass without a wait."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

EXTENSION = "fairtable.direct_line"


def declined(_text: bytes) -> bool:
    return False


@dataclass(slots=True)
class DirectLine:
    """Passes a socket's text messages between server and application without ASGI.

    Each end may decline a message, which then goes through ASGI as usual.
    """

    to_client: Callable[[bytes], bool] = declined
    to_application: Callable[[bytes], bool] = declined
    """Takes an incoming message. It isn't called while an earlier message is still queued."""

    @classmethod
    def of(cls, scope: Mapping[str, Any]) -> "DirectLine":
        extension = scope.get("extensions", {}).get(EXTENSION)
        return extension["line"] if extension else cls()
