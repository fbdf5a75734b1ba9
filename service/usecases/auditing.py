"""Auditing a match from the log itself, never from a copy."""

import asyncio
import logging
from functools import partial

from domain.audit import Audit, audit_match
from service.app import App
from service.telemetry import metrics
from service.usecases.evidence import Evidence, evidence_of
from service.views.matches import MatchView

logger = logging.getLogger(__name__)


async def audit_view(view: MatchView) -> Audit:
    return await audit_stored(view.app, view.match_id, reaches=view.version)


async def audit_stored(app: App, match_id: str, *, reaches: int = 0) -> Audit:
    """`reaches` is a version that the match is known to have had."""
    audit = await audit_evidence(app, match_id, await evidence_of(app, match_id), reaches)
    if not audit.ok:
        metrics.AUDITS_FAILED.inc()
        first = audit.findings[0]
        logger.error("Match %s fails its audit: %s at %s.", match_id, first.code, first.version)
    return audit


async def audit_evidence(app: App, match_id: str, evidence: Evidence, reaches: int = 0) -> Audit:
    """Until the log says that the match is over, findings give no secret away."""
    links, seed, editions = evidence
    check = partial(audit_match, match_id, links, seed, app.catalogue, editions.get)
    return await asyncio.to_thread(check, reaches=reaches, discreet=not evidence.is_over)
