"""What the check of one record found, in words."""

from collections.abc import Iterator
from itertools import groupby

from fairtable_proofs.record.receipts import FLAW_OF_OUTCOME, ReceiptOutcome

from domain.audit import Flaw
from domain.record import (
    Record,
    Verification,
)
from domain.record.reading import Copy
from service.cli.narration import annex_lines, forfeit_lines

PINNING = "Give the server's URL with --jwks"


def verdict_lines(copy: Copy, result: Verification) -> Iterator[str]:
    record = copy.record
    yield _headline(record, result)
    for finding in result.findings:
        yield f"  - {finding.message} [{finding.code}]"
    yield from _copy_lines(copy, result)
    yield ""
    yield (
        f"Match {result.match_id}: {result.game_id}, rules version {result.rules_version}, "
        f"{result.status.lower()}, {result.entries} entries."
    )
    if result.standings:
        places = (f"{s.place}. seat {s.seat} (score {s.score})" for s in result.standings)
        caveat = " (VOIDED)" if result.voided else "" if result.ok else " (as claimed)"
        yield f"Result{caveat}: {', '.join(places)}."
    if result.key_id is not None:
        source = "which you pinned" if result.key_pinned else "which came from the record"
        if result.signer_known and not result.key_pinned:
            source = "which signed a receipt of yours too"
        yield f"Signed by the key {result.key_id}, {source}."
    yield from forfeit_lines(record)
    yield from annex_lines(record)
    yield from _receipt_lines(result)
    if result.proves:
        yield ""
        yield "Who answers for what:"
        yield from (f"  - {sentence}" for sentence in result.proves)
    if result.not_checked:
        yield ""
        yield "Not checked:"
        yield from (f"  - {gap}" for gap in result.not_checked)


def _headline(record: Record, result: Verification) -> str:
    if result.findings:
        count = len(result.findings)
        return f"NOT SOUND: {count} finding{'' if count == 1 else 's'}."
    if result.key_pinned and not result.signer_known:
        return (
            "SIGNER UNKNOWN: the record's key is revoked, so its thief could have made it. "
            "Fetch the record again."
        )
    if not result.signer_known:
        return (
            "SIGNER UNKNOWN: the record agrees with itself, but anyone could have made it. "
            f"{PINNING}, or a receipt under the same key with --receipt."
        )
    headline = "SOUND: the signature, chain, seed, draws, moves, effects and standings all hold."
    if record.view is not None:
        headline = "SOUND SO FAR: the signature and the chain hold. The match is not over."
    if any(check.outcome is ReceiptOutcome.LOST_IN_RESTORE for check in result.receipts):
        headline += " But entries that you hold receipts for were lost."
    return f"{headline} A referee voided the result." if result.voided else headline


def _copy_lines(copy: Copy, result: Verification) -> Iterator[str]:
    """Tells a damaged copy from a record that was signed as it is."""
    if copy.mended:
        yield f"A tool {copy.mended}. That was undone, which gave back the record that was signed."
    if any(finding.code == Flaw.BAD_SIGNATURE for finding in result.findings):
        yield (
            "This copy is not what the server signed: it was damaged or altered on its way. The "
            "findings say nothing against the server. Fetch the record again."
        )
    elif result.findings and result.key_id is not None:
        yield "This is no damaged copy: the record was signed just as it is."
        if not (result.signer_known or result.key_pinned):
            yield f"Its signer is unknown, so it may not be the server's. {PINNING}."


def _receipt_lines(result: Verification) -> Iterator[str]:
    for outcome, run in groupby(result.receipts, lambda check: check.outcome):
        first, *others = run
        if outcome not in FLAW_OF_OUTCOME:
            more = (
                f" Likewise {len(others)} more, up to entry {others[-1].version}." if others else ""
            )
            yield first.message + more
