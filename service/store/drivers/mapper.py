"""Events as plain JSON under explicit topics, never under Python class paths."""

from typing import Any

from eventsourcing.persistence import JSONTranscoder, Mapper, StoredEvent
from fairtable_proofs.values import NEWEST_FORMAT
from msgspec.structs import replace

from domain.streams.topics import decode_event, encode_event, topic_of
from domain.values.events import Event


class StructMapper(Mapper[str]):
    def __init__(self) -> None:
        super().__init__(JSONTranscoder())

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        event: Event = replace(domain_event, format=NEWEST_FORMAT)
        return StoredEvent(event.stream, event.version, topic_of(event), encode_event(event))

    def to_domain_event(self, stored_event: StoredEvent) -> Event:
        return decode_event(stored_event.state)
