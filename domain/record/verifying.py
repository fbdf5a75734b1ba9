"""The whole check of a record, with no server, database or network."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import msgspec
from fairtable_proofs.jws import by_thumbprint
from fairtable_proofs.record.receipts import ReceiptCheck, ReceiptDesk, receipt_findings
from fairtable_proofs.record.strict_json import Unreadable
from fairtable_proofs.record.trust import (
    Options,
    SeatKey,
    annex_findings,
    check_signature,
    is_signer_known,
    seat_key_findings,
    taken_on_trust,
)

from domain.audit import Finding, Flaw
from domain.audit.attribution import Attribution, SeatAccount, attribute
from domain.game.catalogue import Catalogue
from domain.game.interface import AnyGame
from domain.match.effects import Standing
from domain.match.outline import MatchStatus, Outline
from domain.record.annexes import Dispute, LateMove, Look, Restore
from domain.record.contents import check_seen_log, check_whole_log
from domain.record.document import Record
from domain.record.reading import Receipt
from domain.record.receipts import RulesDesk
from domain.record.scenes import game_of, own_viewer, scenes
from domain.values import Value
from domain.values.signing import PublicKey

_OPTIONS = Options("--jwks", "--seat-key", "--receipt")


class Verification(Value, frozen=True, kw_only=True):
    """All that `fairtable verify` reports. `key_id` is null unless the signature holds."""

    ok: bool
    match_id: str
    game_id: str
    rules_version: int
    status: MatchStatus
    entries: int
    entries_checked: int
    key_id: str | None
    key_pinned: bool
    signer_known: bool
    standings: tuple[Standing, ...]
    voided: bool
    findings: tuple[Finding, ...]
    receipts: tuple[ReceiptCheck, ...]
    proves: tuple[str, ...]
    seats: tuple[SeatAccount, ...]
    not_checked: tuple[str, ...]
    disputes: tuple[Dispute, ...]
    looks: tuple[Look, ...]
    late_moves: tuple[LateMove, ...]
    restores: tuple[Restore, ...]


def verify_record(
    record: Record,
    catalogue: Catalogue,
    receipts: Sequence[Receipt] = (),
    pinned_keys: Sequence[PublicKey] | None = None,
    seat_keys: Sequence[SeatKey] = (),
) -> Verification:
    """Checks a record. Raises `Unreadable` if it finds nothing, but the game is not installed."""
    fields, pinned = record.fields(), pinned_keys is not None
    keys = by_thumbprint(msgspec.to_builtins(record.keys if pinned_keys is None else pinned_keys))
    key_id, findings = check_signature(fields, keys, pinned=pinned)
    game = None
    with suppress(Unreadable):
        game = game_of(record, catalogue)
    if record.view is None:
        contents = check_whole_log(record, fields, catalogue)
    else:
        contents = check_seen_log(record, fields, game)
    findings += contents.findings
    attribution, logged = Attribution((), ()), {}
    if game is not None and not contents.findings:
        outline, attribution = _attributed(record, game)
        signers = outline.signing.signers if outline.signing else {}
        logged = {seat: signer.public_key for seat, signer in signers.items()}
        findings += seat_key_findings(logged, seat_keys)

    desk = ReceiptDesk(fields, keys)
    if game is not None and contents.outline is not None:
        desk = RulesDesk(record, fields, keys, game, contents.outline)
    in_order = sorted(dict.fromkeys(receipts), key=lambda receipt: receipt.claims.version)
    checks = [desk.check(receipt.text) for receipt in in_order]
    findings += receipt_findings(checks)
    findings += annex_findings(record.damaged or ())
    if all(finding.code == Flaw.GAME_NOT_INSTALLED for finding in findings):
        game_of(record, catalogue)
    is_known = is_signer_known(key_id, keys, (one.text for one in receipts), pinned=pinned)
    return Verification(
        ok=is_known and not findings,
        match_id=record.match_id,
        game_id=record.game_id,
        rules_version=record.rules_version,
        status=record.status,
        entries=len(record.entries),
        entries_checked=contents.entries_decided,
        key_id=key_id,
        key_pinned=pinned,
        signer_known=is_known,
        standings=record.standings,
        voided=record.is_voided,
        findings=tuple(findings),
        receipts=tuple(checks),
        proves=() if findings else attribution.sentences,
        seats=() if findings else attribution.seats,
        not_checked=(
            *_not_decided(record, contents.entries_decided),
            *taken_on_trust(fields, checks, logged, seat_keys, _OPTIONS, pinned=pinned),
        ),
        disputes=record.disputes,
        looks=record.looks,
        late_moves=record.late_moves or (),
        restores=record.restores,
    )


def _attributed(record: Record, game: AnyGame) -> tuple[Outline, Attribution]:
    """Replays a log without findings, and says who answers for each move."""
    entries = []
    for scene in scenes(record, game, own_viewer(record)):
        entries.append(scene.seen)
    outline = scene.match.outline
    shown_seats = [*filter(own_viewer(record).sees_secrets_of, range(len(outline.seats)))]
    return outline, attribute(outline, entries, shown_seats)


def _not_decided(record: Record, decided: int) -> Iterator[str]:
    if record.view is not None:
        yield (
            "Draws, moves, effects and the table: the match is not over, so the seed and the "
            "entries' full content are still secret."
        )
    elif decided < len(record.entries):
        yield f"Draws, moves and effects from entry {decided + 1} on: they rest on a finding above."
