"""Matches as the log itself holds them, for audits, records and restores. No copy is used."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from eventsourcing.persistence import StoredEvent

from domain.game.chance import Seed
from domain.match.aggregate import DamagedLog, blank_outline
from domain.match.chain import Link, match_stream
from domain.match.entry import read_outline_entry
from domain.match.outline import Outline
from domain.record.annexes import Restore
from domain.record.building import ended
from domain.streams.disputes import Docket, disputes_stream
from domain.streams.late_moves import late_moves_stream
from domain.streams.looks import looks_stream
from domain.streams.match_companions import EditionKept, SeedKept, edition_stream, seed_stream
from domain.streams.restores import RESTORES_STREAM, restores_of
from domain.values.events import Event
from service.matches.loader import read_links
from service.store.changing import is_lost, salvaged
from service.store.heads import Head
from service.store.log import Log
from service.store.stream_ends import StreamEnds

_ANNEXES = {"disputes": disputes_stream, "looks": looks_stream, "lateMoves": late_moves_stream}


class Evidence(NamedTuple):
    """All that the log holds on one match, as far as it can be read."""

    match_id: str
    links: list[Link]
    seed: Seed | None
    editions: dict[str, bytes]
    annexes: dict[str, list[Event]]
    """The events beside the match, under the name of their field in a record."""
    restores: list[Restore]

    @property
    def docket(self) -> Docket:
        return Docket.of(self.match_id, self.annexes["disputes"])

    @property
    def damaged_annexes(self) -> list[str]:
        return [name for name, events in self.annexes.items() if any(map(is_lost, events))]

    @property
    def is_over(self) -> bool:
        try:
            return ended(blank_outline(self.links[0]), self.links[-1]).is_over
        except (IndexError, DamagedLog):
            return False


@dataclass(frozen=True)
class Archive:
    log: Log
    ends: StreamEnds

    async def evidence(self, match_id: str) -> Evidence:
        (found,) = await self.evidence_of([match_id])
        return found

    async def evidence_of(self, match_ids: Sequence[str]) -> list[Evidence]:
        """Reads the matches in one statement, so nothing beside a match is newer than its log."""
        kinds = (match_stream, seed_stream, *_ANNEXES.values())
        streams = [stream(match_id) for match_id in match_ids for stream in kinds]
        stored = await self.ends.whole([*streams, RESTORES_STREAM])
        found = [_evidence(match_id, stored) for match_id in match_ids]
        editions = await self._editions({_edition_hash(one.links) for one in found})
        return [one._replace(editions=editions) for one in found]

    async def seed(self, match_id: str) -> Seed | None:
        kept = await self.log.first(seed_stream(match_id), SeedKept)
        return kept.seed if kept else None

    async def opening_if_unfinished(self, head: Head) -> Outline | None:
        """The match as entry 1 left it, or None if it is over. Raises `DamagedLog`."""
        first = await self.log.stored(head.stream, until=1)
        if not first:
            raise DamagedLog(1, "is missing")
        last = await self.log.stored(head.stream, after=head.version - 1)
        opening = next(read_links([first[0].state]))
        blank = blank_outline(opening)
        latest = next(read_links([last[-1].state], head.version - 1))
        return None if ended(blank, latest).is_over else blank.after(read_outline_entry(opening))

    async def _editions(self, hashes: Collection[str]) -> dict[str, bytes]:
        stored = await self.ends.whole(map(edition_stream, hashes))
        return {
            one: bytes(kept.content)
            for one in hashes
            for kept in salvaged(edition_stream(one), stored[edition_stream(one)])[:1]
            if isinstance(kept, EditionKept)
        }


def _evidence(match_id: str, stored: Mapping[str, Sequence[StoredEvent]]) -> Evidence:
    def events(stream: str) -> list[Event]:
        return salvaged(stream, stored[stream])

    links: list[Link] = []
    for event in stored[match_stream(match_id)]:
        with suppress(DamagedLog):
            links += read_links([event.state])
    seed = None
    with suppress(ValueError):
        seeds = (one.seed for one in events(seed_stream(match_id))[:1] if isinstance(one, SeedKept))
        seed = next(seeds, None)
    annexes = {name: events(stream(match_id)) for name, stream in _ANNEXES.items()}
    return Evidence(match_id, links, seed, {}, annexes, restores_of(links, events(RESTORES_STREAM)))


def _edition_hash(links: Sequence[Link]) -> str:
    """Empty if entry 1 can't be read."""
    try:
        return blank_outline(links[0]).opened.edition_hash
    except (ValueError, IndexError, DamagedLog):
        return ""
