"""Auditing a match from the log itself, never from a copy."""

import asyncio
import logging
from dataclasses import dataclass
from functools import partial

from domain.audit import Audit, Flaw, audit_match
from domain.game.catalogue import Catalogue
from projections.index import matches
from service.limits.dear_answers import DearAnswers
from service.matches.archive import Archive, Evidence
from service.matches.corroboration import Corroboration, against_the_index
from service.store.index import Index
from service.telemetry import metrics
from service.views.matches import MatchView

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Auditing:
    archive: Archive
    index: Index
    corroboration: Corroboration
    catalogue: Catalogue
    dear: DearAnswers

    async def audit_for(self, view: MatchView) -> Audit:
        """The audit for a viewer. All who ask at the same time share one, except referees."""
        work = partial(self.audit, view.match_id, reaches=view.version)
        key = ("audit", view.match_id, view.hash)
        return await self.dear.shared(None if view.access.referee else key, work)

    async def audit(self, match_id: str, *, reaches: int = 0, receipt: str | None = None) -> Audit:
        """As `examine`, and it alerts the operator to any finding."""
        audit, _ = await self.examine(match_id, reaches, receipt)
        if not audit.ok:
            metrics.AUDITS_FAILED.inc()
            first = audit.findings[0]
            logger.error("Match %s fails its audit: %s at %s.", match_id, first.code, first.version)
        return audit

    async def examine(
        self, match_id: str, reaches: int, receipt: str | None = None
    ) -> tuple[Audit, Evidence]:
        """Audits a match from the log, and holds that against the index, receipts and words.

        `reaches` is a version that the match is known to have had, and `receipt` a genuine one.
        Until the log says that the match is over, findings name no secret.
        """
        indexed, more = None, []
        try:  # The index is read first, so that it can't be newer than the log.
            indexed = (await self.index.glance(matches.summaries, [match_id])).get(match_id)
        except ValueError:
            more.append(Flaw.INDEX_DIFFERS.at(None, "The index's row for it can't be read."))
        evidence = await self.archive.evidence(match_id)
        audit = await self._judge(evidence, max(reaches, indexed.version if indexed else 0))
        more += await self.corroboration.findings(evidence, receipt)
        if audit.ok and indexed:
            more += against_the_index(indexed, evidence.links)
        if more:
            audit = Audit(False, audit.entries_checked, (*audit.findings, *dict.fromkeys(more)))
        return audit, evidence

    async def _judge(self, evidence: Evidence, reaches: int) -> Audit:
        match_id, links, seed, editions, *_ = evidence
        check = partial(audit_match, match_id, links, seed, self.catalogue, editions.get)
        audit = await asyncio.to_thread(check, reaches=reaches, discreet=not evidence.is_over)
        if not audit.ok:
            return audit
        findings = tuple([one async for one in self.corroboration.groundless_forfeits(links)])
        return Audit(False, audit.entries_checked, findings) if findings else audit
