"""Checks a match's log, trusting nothing in it."""

from fairtable_proofs.findings import Finding, Flaw

from domain.audit.match import audit_match
from domain.audit.outcome import Audit

__all__ = ["Audit", "Finding", "Flaw", "audit_match"]
