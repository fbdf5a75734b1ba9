"""Auditing a match from the log itself, never from a copy."""

import asyncio
import logging
from dataclasses import dataclass
from functools import partial

from domain.audit import Audit, audit_match
from domain.game.catalogue import Catalogue
from service.limits.dear_answers import DearAnswers
from service.matches.archive import Archive, Evidence
from service.matches.corroboration import Corroboration
from service.matches.forfeit_grounds import ForfeitGrounds
from service.telemetry import metrics
from service.views.matches import MatchView

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Auditing:
    archive: Archive
    grounds: ForfeitGrounds
    corroboration: Corroboration
    catalogue: Catalogue
    dear: DearAnswers

    async def audit_for(self, view: MatchView) -> Audit:
        """The audit for a viewer. All who ask at the same time share one, except referees."""
        work = partial(self.audit, view.match_id, reaches=view.version)
        key = ("audit", view.match_id, view.hash)
        return await self.dear.shared(None if view.access.referee else key, work)

    async def audit(self, match_id: str, *, reaches: int = 0, receipt: str | None = None) -> Audit:
        """Audits a match from the log, and holds that against the index, receipts and words.

        `reaches` is a version that the match is known to have had, and `receipt` a genuine one.
        """
        witnesses = await self.corroboration.witnesses(match_id)
        evidence = await self.archive.evidence(match_id)
        audit = await self.judge(match_id, evidence, max(reaches, witnesses.reached))
        more = await self.corroboration.findings(
            witnesses, evidence.links, receipt, is_sound=audit.ok
        )
        if more:
            audit = Audit(False, audit.entries_checked, (*audit.findings, *more))
        if not audit.ok:
            metrics.AUDITS_FAILED.inc()
            first = audit.findings[0]
            logger.error("Match %s fails its audit: %s at %s.", match_id, first.code, first.version)
        return audit

    async def judge(self, match_id: str, evidence: Evidence, reaches: int = 0) -> Audit:
        """Audits what was read.

        Until the log says that the match is over, findings name no secret.
        """
        links, seed, editions = evidence
        check = partial(audit_match, match_id, links, seed, self.catalogue, editions.get)
        audit = await asyncio.to_thread(check, reaches=reaches, discreet=not evidence.is_over)
        if not audit.ok:
            return audit
        findings = tuple([finding async for finding in self.grounds.missing_in(links)])
        return Audit(False, audit.entries_checked, findings) if findings else audit
