"""What a client may say in the `graphql-transport-ws` protocol."""

import json
from contextlib import suppress
from typing import Annotated, Any, NamedTuple, cast

import msgspec

from domain.values.errors import Refusal
from service.api.graphql.documents import Request
from service.api.http.requests import decode_json, require_small
from service.limits.inputs import LONGEST_KEY
from service.settings.limits import Limits

PROTOCOL = "graphql-transport-ws"

_Id = Annotated[str, msgspec.Meta(max_length=LONGEST_KEY)]


class _Tagged(msgspec.Struct, tag_field="type"):
    pass


class Init(_Tagged, tag="connection_init"):
    payload: dict[str, Any] | None = None

    def authorization(self) -> str | None:
        """The token in a `connection_init` payload, in any letter case, at the top
        or in `headers`.
        """
        payload = self.payload or {}
        for fields in (payload, payload.get("headers")):
            for name, value in fields.items() if isinstance(fields, dict) else ():
                if name.lower() == "authorization" and value:
                    return str(value)
        return None


class Ping(_Tagged, tag="ping"):
    pass


class Pong(_Tagged, tag="pong"):
    pass


class Subscribe(_Tagged, tag="subscribe"):
    id: _Id
    payload: Request


class Complete(_Tagged, tag="complete"):
    id: _Id


class Unfit(NamedTuple):
    """A `subscribe` that can't be taken. It fails alone, and the socket's other operations live."""

    id: str
    reason: Refusal


Message = Init | Ping | Pong | Subscribe | Complete


def read_message(frame: bytes, limits: Limits) -> Message | Unfit:
    """Parses a frame. Raises a `Refusal` if it is no message at all."""
    try:
        require_small(len(frame), limits)
        message: Message = decode_json(frame, cast(Any, Message), limits)
    except Refusal as refusal:
        with suppress(ValueError, RecursionError):
            match json.loads(frame):  # Unlike msgspec, it accepts unpaired surrogates.
                case {"type": "subscribe", "id": str(given), "payload": {"query": str()}} if (
                    len(given) <= LONGEST_KEY and given.isprintable()
                ):
                    return Unfit(given, refusal)
        raise
    return message
