"""The whole check of a record, with no server, database or network."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from domain.audit import Finding, Flaw
from domain.audit.attribution import Attribution, SeatAccount, attribute
from domain.audit.findings import quoted
from domain.game.catalogue import Catalogue
from domain.game.interface import AnyGame
from domain.match.effects import Standing
from domain.match.outline import MatchStatus, Outline
from domain.record.annexes import Dispute, Look, Restore
from domain.record.contents import check_seen_log, check_whole_log, shown_seats
from domain.record.document import SIGNATURE_TYPE, Record
from domain.record.players_proofs import SeatKey, check_seat_keys
from domain.record.reading import Receipt
from domain.record.receipts import FLAW_OF_OUTCOME, ReceiptCheck, ReceiptDesk, ReceiptOutcome
from domain.record.scenes import game_of, own_viewer, scenes
from domain.record.strict_json import Unreadable
from domain.values import Value, canonical_json
from domain.values.signing import Jws, PublicKey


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
    standings: tuple[Standing, ...]
    voided: bool
    findings: tuple[Finding, ...]
    receipts: tuple[ReceiptCheck, ...]
    proves: tuple[str, ...]
    seats: tuple[SeatAccount, ...]
    not_checked: tuple[str, ...]
    disputes: tuple[Dispute, ...]
    looks: tuple[Look, ...]
    restores: tuple[Restore, ...]


def verify_record(
    record: Record,
    catalogue: Catalogue,
    receipts: Sequence[Receipt] = (),
    pinned_keys: Sequence[PublicKey] | None = None,
    seat_keys: Sequence[SeatKey] = (),
) -> Verification:
    """Raises `Unreadable` if nothing is found, but the record's game is not installed."""
    keys = _by_thumbprint(record.keys if pinned_keys is None else pinned_keys)
    key_id, findings = check_signature(record, keys, pinned=pinned_keys is not None)
    game = None
    with suppress(Unreadable):
        game = game_of(record, catalogue)
    whole = record.view is None
    contents = check_whole_log(record, catalogue) if whole else check_seen_log(record, game)
    findings += contents.findings
    attribution, unpinned = Attribution((), ()), []
    if game is not None and not contents.findings:
        outline, attribution = _attributed(record, game)
        findings += check_seat_keys(outline, seat_keys)
        unpinned = _unpinned_seats(outline, seat_keys)

    desk = ReceiptDesk(record, keys, game, contents.outline)
    checks = sorted(map(desk.check, dict.fromkeys(receipts)), key=lambda check: check.version)
    findings += _receipt_findings(checks)
    if all(finding.code == Flaw.GAME_NOT_INSTALLED for finding in findings):
        game_of(record, catalogue)
    return Verification(
        ok=not findings,
        match_id=record.match_id,
        game_id=record.game_id,
        rules_version=record.rules_version,
        status=record.status,
        entries=len(record.entries),
        entries_checked=contents.entries_decided,
        key_id=key_id,
        key_pinned=pinned_keys is not None,
        standings=record.standings,
        voided=record.is_voided,
        findings=tuple(findings),
        receipts=tuple(checks),
        proves=() if findings else attribution.sentences,
        seats=() if findings else attribution.seats,
        not_checked=tuple(
            _not_checked(
                record, contents.entries_decided, checks, pinned_keys is not None, unpinned
            )
        ),
        disputes=record.disputes,
        looks=record.looks,
        restores=record.restores,
    )


def _attributed(record: Record, game: AnyGame) -> tuple[Outline, Attribution]:
    """For a log without findings."""
    entries = []
    for scene in scenes(record, game, own_viewer(record)):
        entries.append(scene.seen)
    outline = scene.match.outline
    return outline, attribute(outline, entries, shown_seats(record, outline))


def _unpinned_seats(outline: Outline, seat_keys: Sequence[SeatKey]) -> list[int]:
    pinned = {seat for key in seat_keys for seat in key.seats_in(outline)}
    signers = outline.signing.signers if outline.signing else {}
    return [seat for seat, signer in signers.items() if signer.public_key and seat not in pinned]


def _by_thumbprint(keys: Sequence[PublicKey]) -> dict[str, PublicKey]:
    """Computes each `kid` from its key, so that a key can't claim another key's id."""
    usable = {}
    for listed in keys:
        with suppress(ValueError):
            key = PublicKey.from_x(listed.x)
            usable[key.kid] = key
    return usable


def check_signature(
    record: Record, keys: Mapping[str, PublicKey], *, pinned: bool
) -> tuple[str | None, list[Finding]]:
    try:
        jws = Jws.parse(record.signature)
    except ValueError:
        return None, [Flaw.BAD_SIGNATURE.at(None, "The record's signature is no compact JWS.")]
    if jws.kid not in keys:
        where = "the keys that you pinned" if pinned else "its own keys"
        message = f"The record is signed by the key {quoted(jws.kid)}, which is not among {where}."
        return None, [Flaw.UNTRUSTED_KEY.at(None, message)]
    if jws.type != SIGNATURE_TYPE or not jws.is_signed_by(keys[jws.kid]):
        message = "The record's signature is not one that the server made for a record."
        return None, [Flaw.BAD_SIGNATURE.at(None, message)]
    if jws.payload != canonical_json(record.claims()):
        message = "The record was changed after the server signed it."
        return None, [Flaw.BAD_SIGNATURE.at(None, message)]
    return jws.kid, []


def _receipt_findings(checks: Sequence[ReceiptCheck]) -> Iterator[Finding]:
    """Gives one finding of each kind, since a rewritten entry changes every later hash too."""
    for outcome, flaw in FLAW_OF_OUTCOME.items():
        if failed := [check for check in checks if check.outcome is outcome]:
            more = f" Later receipts that fail so: {len(failed) - 1}." if failed[1:] else ""
            yield flaw.at(failed[0].version, failed[0].message + more)


def _not_checked(
    record: Record,
    decided: int,
    checks: Sequence[ReceiptCheck],
    pinned: bool,
    unpinned_seats: Sequence[int],
) -> Iterator[str]:
    if not pinned:
        yield (
            "Whose key it is: the key came from the record itself. "
            "Pin the server's keys with --jwks."
        )
    if unpinned_seats:
        yield (
            f"Who holds the key of seat {' and seat '.join(map(str, unpinned_seats))}: it came "
            "from the record itself. Get it from the player, and pin it with --seat-key."
        )
    if record.view is not None:
        yield (
            "Draws, moves, effects and the table: the match is not over, so the seed and the "
            "entries' full content are still secret."
        )
    elif decided < len(record.entries):
        yield f"Draws, moves and effects from entry {decided + 1} on: they rest on a finding above."
    confirming = (ReceiptOutcome.CONFIRMED, ReceiptOutcome.HASH_CONFIRMED)
    witnessed = max((check.version for check in checks if check.outcome in confirming), default=0)
    if witnessed < record.version:
        yield (
            f"Whether the entries from {witnessed + 1} on are those that the players were shown: "
            "a server could write another lawful history. A --receipt pins all up to its entry."
        )
    if record.restores:
        yield "Whether the restore really took place: only the operator says so."
