"""Checks a record's entries with the rules of its game."""

from contextlib import suppress
from typing import NamedTuple

from fairtable_proofs.record.log import LogCheck
from fairtable_proofs.record.summary import false_summaries
from fairtable_proofs.values import Json, canonical_json, is_hex

from domain.audit import Finding, Flaw, audit_match
from domain.game.catalogue import Catalogue
from domain.game.chance import Seed
from domain.game.interface import AnyGame
from domain.match.aggregate import DamagedLog, blank_outline
from domain.match.entry import public_effects
from domain.match.outline import Outline
from domain.record.document import Record
from domain.record.scenes import own_viewer, scenes


class Contents(NamedTuple):
    """`outline` has the log's own opening, if that can be read."""

    findings: list[Finding]
    entries_decided: int
    outline: Outline | None


def check_whole_log(record: Record, fields: Json, catalogue: Catalogue) -> Contents:
    """Audits the entries of a match that is over."""
    links, edition = record.links(), canonical_json(record.edition)
    seed = Seed(bytes.fromhex(record.seed)) if is_hex(record.seed, size=32) else None
    audit = audit_match(
        record.match_id, links, seed, catalogue, lambda _: edition, reaches=record.version
    )
    outline = None
    with suppress(DamagedLog):  # The audit has reported it.
        outline = blank_outline(links[0]) if links else None
    return Contents([*(audit.findings or false_summaries(fields))], audit.entries_checked, outline)


def check_seen_log(record: Record, fields: Json, game: AnyGame | None) -> Contents:
    """Checks a match that is not over. The rules tell how moves are spelled, and what is public."""
    try:
        shown = list(scenes(record, game, own_viewer(record))) if game else []
    except DamagedLog as damage:
        unreadable = Flaw.ENTRY_UNREADABLE.at(
            damage.version, f"Entry {damage.version} {damage.problem}."
        )
        return Contents(LogCheck(fields, {}).findings() or [unreadable], 0, None)
    notations = {seen.version: seen.move.notation for seen, _ in shown if seen.move}
    public = {seen.version: public_effects(seen.effects) for seen, _ in shown}
    findings = LogCheck(fields, notations, public).findings()
    return Contents(findings, 0, shown[-1].match.outline if shown else None)
