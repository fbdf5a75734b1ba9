"""Events to and from the JSON that is stored."""

import importlib
import operator
import pkgutil
from functools import cache, reduce

import msgspec
from fairtable_proofs.values import NEWEST_FORMAT

from domain import streams
from domain.match.chain import Link
from domain.values.events import Event

encode_event = msgspec.json.Encoder().encode


def topic_of(event: Event | type[Event]) -> str:
    return str(event.__struct_config__.tag)


def decode_event(state: bytes) -> Event:
    """Raises `ValueError` for anything but an event that this release knows."""
    event = _decoder().decode(state)
    if event.format > NEWEST_FORMAT:
        raise ValueError(f"format {event.format} needs a newer release")
    return event


@cache
def _decoder() -> msgspec.json.Decoder[Event]:
    kinds: set[type[Event]] = {Link}
    for module in pkgutil.iter_modules(streams.__path__, f"{streams.__name__}."):
        members = vars(importlib.import_module(module.name)).values()
        kinds |= {kind for kind in members if isinstance(kind, type) and Event in kind.__bases__}
    return msgspec.json.Decoder(reduce(operator.or_, kinds))
