"""Events as plain JSON under explicit topics, never under Python class paths."""

from typing import Any, cast

from eventsourcing.persistence import JSONTranscoder, Mapper, StoredEvent

from domain.streams.topics import decode_event, encode_event, topic_of
from domain.values.events import Event


class StructMapper(Mapper[str]):
    def __init__(self) -> None:
        super().__init__(JSONTranscoder())

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        event = cast(Event, domain_event)
        return StoredEvent(event.stream, event.version, topic_of(event), encode_event(event))

    def to_domain_event(self, stored_event: StoredEvent) -> Event:
        return decode_event(stored_event.state)
