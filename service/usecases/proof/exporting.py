"""A match's record, from the log itself."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import NamedTuple

from domain.game.audience import SPECTATOR, Viewer
from domain.game.catalogue import Catalogue
from domain.match.aggregate import DamagedLog, Match, replay
from domain.record.building import build_record
from domain.streams.disputes import Docket, disputes_stream
from domain.streams.late_moves import fold_late_moves, late_moves_stream
from domain.streams.looks import fold_looks, looks_stream
from domain.streams.restores import RESTORES_STREAM, restores_of
from domain.values.events import Event
from domain.values.signing import PublicKey
from service.limits.dear_answers import DearAnswers
from service.limits.inputs import not_found
from service.matches.access import borrowed_access, own_access, present_access
from service.matches.archive import Archive, Evidence
from service.matches.loader import damaged, rewound
from service.matches.reader import Reader
from service.players.auth.caller import Caller
from service.players.keys import Keys
from service.store.streams import Streams
from service.store.time import Now
from service.usecases.officials.looking import Looking
from service.views.matches import MatchView

ANNEX_STREAMS = (disputes_stream, looks_stream, late_moves_stream)


class Annexes(NamedTuple):
    """What a record takes from streams other than the match's own."""

    disputes: Sequence[Event]
    looks: Sequence[Event]
    late_moves: Sequence[Event]
    restores: Sequence[Event]
    keys: Sequence[PublicKey]


@dataclass(frozen=True)
class Exporting:
    reader: Reader
    archive: Archive
    streams: Streams
    looking: Looking
    catalogue: Catalogue
    keys: Keys
    now: Now
    dear: DearAnswers

    async def record_of(self, view: MatchView, caller: Caller) -> bytes:
        """The JSON document up to the latest version, whichever version `view` shows.

        Until the match is over, it holds only what the viewer of `view` may see.
        """
        match_id, borrowed = view.match_id, view.access.borrowed_viewer or SPECTATOR
        copy = view.aggregate
        if not copy.outline.is_over:
            copy = await self.reader.latest(match_id)
        is_shared = own_access(copy.outline, caller).referee is None
        key = ("evidence", match_id, copy.outline.hash) if is_shared else None
        at, evidence, logged = await self.dear.shared(key, partial(self._read, copy))
        own = present_access(logged.outline, caller, view.access)
        access = borrowed_access(logged, own, borrowed.seat, borrowed.sees_all)
        await self.looking.log(logged.outline, access)
        viewer = access.viewer(logged.outline)
        written = ("record", match_id, logged.outline.hash, viewer) if is_shared else None
        return await self.dear.shared(written, partial(self._write, match_id, evidence, viewer, at))

    async def public_record(self, match_id: str) -> bytes:
        """A spectator's record. The caller must already be known to have access to the match."""
        at, evidence = self.now(), await self.archive.evidence(match_id)
        if not evidence.links:
            raise damaged(DamagedLog(1, "is missing"))
        return await self._write(match_id, evidence, SPECTATOR, at)

    def json(self, evidence: Evidence, annexes: Annexes, viewer: Viewer, at: datetime) -> bytes:
        """Builds and signs the record, which takes long. Raises `DamagedLog`."""
        docket = Docket.of(evidence.links[0].match_id, annexes.disputes)
        record = build_record(
            evidence.links,
            evidence.seed,
            self.catalogue,
            evidence.editions.get,
            viewer=viewer,
            at=at,
            signing_key=self.keys.signing,
            keys=annexes.keys,
            disputes=docket.disputes.values(),
            voiding=docket.undisputed_voiding,
            looks=fold_looks(annexes.looks),
            late_moves=fold_late_moves(annexes.late_moves),
            restores=restores_of(evidence.links, annexes.restores),
        )
        return record.to_json()

    async def _read(self, copy: Match) -> tuple[datetime, Evidence, Match]:
        at, evidence = self.now(), await self.archive.evidence(copy.id)
        if not evidence.links:
            raise not_found("match")
        # Redis may be behind the log or, after a restore, ahead of it. The log says who sees what.
        return at, evidence, await asyncio.to_thread(_as_far_as_it_reads, copy, evidence)

    async def _write(
        self, match_id: str, evidence: Evidence, viewer: Viewer, at: datetime
    ) -> bytes:
        streams = (*(stream(match_id) for stream in ANNEX_STREAMS), RESTORES_STREAM)
        disputes, looks, late, restores = await asyncio.gather(*map(self.streams.logged, streams))
        annexes = Annexes(disputes, looks, late, restores, await self.keys.public())
        try:
            return await asyncio.to_thread(self.json, evidence, annexes, viewer, at)
        except DamagedLog as damage:
            raise damaged(damage) from None


def _as_far_as_it_reads(copy: Match, evidence: Evidence) -> Match:
    if evidence.links[-1].hash == copy.outline.hash:
        return copy
    match = rewound(copy)
    with suppress(DamagedLog):
        for step in replay(match, evidence.links):
            match = step.match
    return match
