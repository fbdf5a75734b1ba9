"""Our server's ASGI extension, by which a WebSocket's usual messages pass without a wait."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

EXTENSION = "fairtable.direct_line"


def declined(_text: bytes) -> bool:
    return False


@dataclass(slots=True)
class DirectLine:
    """Each end is offered a text message in UTF-8. One that it declines goes the way of ASGI."""

    to_client: Callable[[bytes], bool] = declined
    to_application: Callable[[bytes], bool] = declined
    """It is offered nothing while an earlier message waits to be received."""

    @classmethod
    def of(cls, scope: Mapping[str, Any]) -> "DirectLine":
        extension = scope.get("extensions", {}).get(EXTENSION)
        return extension["line"] if extension else cls()
