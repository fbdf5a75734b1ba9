"""A match's record, from the log itself."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from domain.game.audience import SPECTATOR, Viewer
from domain.game.catalogue import Catalogue
from domain.match.aggregate import DamagedLog, Match, replay
from domain.record.building import build_record
from domain.streams.late_moves import fold_late_moves
from domain.streams.looks import fold_looks
from domain.values.errors import Refusal
from domain.values.signing import PublicKey
from service.limits.dear_answers import DearAnswers
from service.limits.inputs import not_found
from service.matches.access import borrowed_access, own_access, present_access
from service.matches.archive import Archive, Evidence
from service.matches.loader import damaged, rewound
from service.matches.reader import Reader
from service.players.auth.caller import Caller
from service.players.keys import Keys
from service.store.time import Now
from service.usecases.officials.looking import Looking
from service.views.matches import MatchView


@dataclass(frozen=True)
class Exporting:
    reader: Reader
    archive: Archive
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
        if looks := await self.looking.log(logged.outline, access):
            evidence = evidence._replace(annexes=evidence.annexes | {"looks": looks})
        viewer = access.viewer(logged.outline)
        written = ("record", match_id, logged.outline.hash, viewer) if is_shared else None
        write = partial(self._json, evidence, viewer, at, await self.keys.public())
        return await self.dear.shared(written, partial(asyncio.to_thread, write))

    async def public_records(self, match_ids: Sequence[str]) -> list[bytes | Refusal]:
        """A spectator's record of each match, or why there is none. It checks nobody's access."""
        at, keys = self.now(), await self.keys.public()

        def write(evidence: Evidence) -> bytes | Refusal:
            try:
                return self._json(evidence, SPECTATOR, at, keys)
            except Refusal as refusal:
                return refusal

        return await asyncio.to_thread(list, map(write, await self.archive.evidence_of(match_ids)))

    def _json(
        self, evidence: Evidence, viewer: Viewer, at: datetime, keys: Sequence[PublicKey]
    ) -> bytes:
        """Builds and signs the record, which takes long."""
        try:
            return build_record(
                evidence.links,
                evidence.seed,
                self.catalogue,
                evidence.editions.get,
                viewer=viewer,
                at=at,
                signing_key=self.keys.signing,
                keys=keys,
                disputes=evidence.docket.disputes.values(),
                voiding=evidence.docket.undisputed_voiding,
                looks=fold_looks(evidence.annexes["looks"]),
                late_moves=fold_late_moves(evidence.annexes["lateMoves"]),
                restores=evidence.restores,
                damaged=evidence.damaged_annexes,
            ).to_json()
        except DamagedLog as damage:
            raise damaged(damage) from None

    async def _read(self, copy: Match) -> tuple[datetime, Evidence, Match]:
        at, evidence = self.now(), await self.archive.evidence(copy.id)
        if not evidence.links:
            raise not_found("match")
        # Redis may be behind the log or, after a restore, ahead of it. The log says who sees what.
        return at, evidence, await asyncio.to_thread(_as_far_as_it_reads, copy, evidence)


def _as_far_as_it_reads(copy: Match, evidence: Evidence) -> Match:
    if evidence.links[-1].hash == copy.outline.hash:
        return copy
    match = rewound(copy)
    with suppress(DamagedLog):
        for step in replay(match, evidence.links):
            match = step.match
    return match
