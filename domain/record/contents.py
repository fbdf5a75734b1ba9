"""Checks a record's log, and that the fields which sum it up say the same."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from domain.audit import Finding, Flaw, audit_match
from domain.audit.findings import quoted
from domain.audit.links import check_chain
from domain.game.catalogue import Catalogue
from domain.game.chance import Seed
from domain.game.interface import AnyGame
from domain.match.aggregate import DamagedLog, blank_outline
from domain.match.outline import Outline
from domain.record.building import ended, lowest_format
from domain.record.document import Record
from domain.record.players_proofs import check_seen_proofs
from domain.record.scenes import own_viewer, scenes
from domain.values import canonical_json, sha256_hex


class Contents(NamedTuple):
    """`outline` has the log's own opening, status and standings, if they can be read."""

    findings: list[Finding]
    entries_decided: int
    outline: Outline | None


def check_whole_log(record: Record, catalogue: Catalogue) -> Contents:
    """Audits the entries of a match that is over."""
    links = record.links()
    is_seed = record.seed is not None and re.fullmatch("[0-9a-f]{64}", record.seed)
    seed = Seed(bytes.fromhex(record.seed)) if record.seed and is_seed else None
    edition = canonical_json(record.edition)
    audit = audit_match(
        record.match_id, links, seed, catalogue, lambda _: edition, reaches=record.version
    )
    findings, outline = list(audit.findings), None
    try:
        if links:
            outline = ended(blank_outline(links[0]), links[-1])
    except DamagedLog:
        pass  # The audit has reported it.
    if outline and not findings:
        findings += _false_summaries(record, outline)
        if not findings and record.format < (needed := lowest_format(record, links)):
            message = f"The record claims format {record.format}, but it needs format {needed}."
            findings.append(Flaw.WRONG_SUMMARY.at(None, message))
        if not record.is_over and not findings:
            message = "The record shows the seed of a match that is not over."
            findings.append(Flaw.WRONG_SUMMARY.at(None, message))
    return Contents(findings, audit.entries_checked, outline)


def check_seen_log(record: Record, game: AnyGame | None) -> Contents:
    """Checks the chain and the public facts of a match that is not over."""
    findings = check_chain(record.match_id, record.links(), None, record.version)
    if game is None or findings:
        return Contents(findings, 0, None)
    try:
        shown = list(scenes(record, game, own_viewer(record)))
    except DamagedLog as damage:
        message = f"Entry {damage.version} {damage.problem}."
        return Contents([Flaw.ENTRY_UNREADABLE.at(damage.version, message)], 0, None)
    outline = shown[-1].match.outline
    findings += _false_summaries(record, outline)
    findings += islice(check_seen_proofs(shown, shown_seats(record, outline)), 1)
    if sha256_hex(canonical_json(record.edition)) != outline.opened.edition_hash:
        findings.append(Flaw.WRONG_EDITION.at(1, "The edition is not the one that entry 1 names."))
    if record.is_over or record.seed is not None:
        message = "The record has the match as over, yet it shows only what one viewer saw."
        findings.append(Flaw.WRONG_SUMMARY.at(None, message))
    return Contents(findings, 0, outline)


def shown_seats(record: Record, outline: Outline) -> list[int]:
    """The seats whose signatures the record holds."""
    return list(filter(own_viewer(record).sees_secrets_of, range(len(outline.seats))))


def _false_summaries(record: Record, outline: Outline) -> Iterator[Finding]:
    last = record.entries[-1].version
    if record.is_over and not outline.is_over:
        message = (
            f"The end is cut off: the match is {record.status}, but entry {last} ends nothing."
        )
        yield Flaw.ENTRY_MISSING.at(last + 1, message)
        return
    summaries: list[tuple[str, int, object, object]] = [
        ("gameId", 1, record.game_id, outline.opened.game_id),
        ("rulesVersion", 1, record.rules_version, outline.opened.rules_version),
        ("seedCommitment", 1, record.seed_commitment, outline.opened.seed_commitment),
        ("version", last, record.version, last),
        ("standings", last, record.standings, outline.standings),
    ]
    if outline.is_over or record.view is not None:
        summaries.append(("status", last, record.status, outline.status))
    for name, version, found, due in summaries:
        if found != due:
            message = f"The record's `{name}` is {quoted(found)}, but its log gives {quoted(due)}."
            yield Flaw.WRONG_SUMMARY.at(version, message)
    for entry in record.entries:
        if (entry.seen if record.view is None else entry.body) is not None:
            message = f"Entry {entry.version} has both a `body` and a `seen`. Expected only one."
            yield Flaw.WRONG_SUMMARY.at(entry.version, message)
            return
