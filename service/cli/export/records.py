"""Matches as JSON Lines: one record a line."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from cachetools import LRUCache

from domain.game.audience import SPECTATOR
from domain.match.aggregate import DamagedLog, blank_outline
from domain.match.chain import Link, match_stream
from domain.streams.match_companions import EditionKept, SeedKept, edition_stream, seed_stream
from domain.streams.restores import RESTORES_STREAM
from domain.streams.topics import decode_event
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from service.matches.archive import Evidence
from service.matches.loader import damaged, read_links
from service.players.keys import Keys
from service.store.log import Log
from service.store.stream_ends import Placed, StreamEnds
from service.store.time import Now
from service.usecases.proof.exporting import ANNEX_STREAMS, Annexes, Exporting

_REMEMBERED_EDITIONS = 64
_STREAMS = (match_stream, seed_stream, *ANNEX_STREAMS)


class RecordLines:
    """Exports records as JSON Lines. An unfinished match is shown as a spectator sees it."""

    heading = b""

    def __init__(
        self, log: Log, ends: StreamEnds, exporting: Exporting, keys: Keys, now: Now
    ) -> None:
        self._log = log
        self._ends = ends
        self._exporting = exporting
        self._keys = keys
        self._now = now
        self._editions: LRUCache[str, dict[str, bytes]] = LRUCache(_REMEMBERED_EDITIONS)

    async def lines(self, match_ids: Sequence[str]) -> list[bytes | Refusal]:
        at, streams = self._now(), [stream(one) for one in match_ids for stream in _STREAMS]
        stored, keys = await asyncio.gather(
            self._ends.whole([*streams, RESTORES_STREAM]), self._keys.public()
        )
        found: list[bytes | Refusal] = []
        for match_id in match_ids:
            entries, seeds, *others = (stored[stream(match_id)] for stream in _STREAMS)
            try:
                disputes, looks, late, restores = map(_events, (*others, stored[RESTORES_STREAM]))
                evidence = await self._evidence(entries, seeds)
                annexes = Annexes(disputes, looks, late, restores, keys)
                found.append(self._exporting.json(evidence, annexes, SPECTATOR, at) + b"\n")
            except Refusal as refusal:
                if refusal.code is Code.UNAVAILABLE:
                    raise
                found.append(refusal)
            except DamagedLog as damage:
                found.append(damaged(damage))
            except ValueError:
                found.append(Refusal(Code.INTERNAL, "Its seed, disputes or looks can't be read."))
        return found

    async def _evidence(self, entries: Sequence[Placed], seeds: Sequence[Placed]) -> Evidence:
        links: list[Link] = []
        for entry in entries:
            with suppress(DamagedLog):
                links += read_links([entry.state])
        if not links:
            raise DamagedLog(1, "is missing")
        seed = next((kept.seed for kept in _events(seeds) if isinstance(kept, SeedKept)), None)
        return Evidence(
            links, seed, await self._edition(blank_outline(links[0]).opened.edition_hash)
        )

    async def _edition(self, edition_hash: str) -> dict[str, bytes]:
        if (known := self._editions.get(edition_hash)) is None:
            kept = await self._log.first(edition_stream(edition_hash), EditionKept)
            known = {edition_hash: bytes(kept.content)} if kept else {}
        self._editions[edition_hash] = known
        return known


def _events(stored: Sequence[Placed]) -> list[Event]:
    return [decode_event(event.state) for event in stored]
