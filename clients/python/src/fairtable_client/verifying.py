"""Checks a record with no server, and without any game's rules."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from fairtable_proofs.findings import Finding
from fairtable_proofs.jws import by_thumbprint
from fairtable_proofs.record.log import LogCheck
from fairtable_proofs.record.reading import read_document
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
from fairtable_proofs.values import Json

from fairtable_client.errors import UnreadableRecord

_OPTIONS = Options("`keys`", "`seat_keys`", "receipt")


@dataclass(frozen=True)
class Verification:
    findings: tuple[Finding, ...]
    receipts: tuple[ReceiptCheck, ...]
    not_checked: tuple[str, ...]
    signer_known: bool
    """Whether the record's key is one that was pinned, or that signed one of the receipts."""

    @property
    def ok(self) -> bool:
        return self.signer_known and not self.findings

    def __bool__(self) -> bool:
        return self.ok


def verify_record(
    text: str | bytes,
    *,
    keys: Iterable[Json] | None = None,
    receipts: Iterable[str] = (),
    seat_keys: Sequence[Json] = (),
) -> Verification:
    """Checks the signature, chain, seed, draws, players' signatures and shares, and the receipts.

    `keys` pins the server's JWKs. `seat_keys` lists `{"seat": …, "key": …}` as players gave them.
    Without `keys`, or a receipt under the record's key, the signer is unknown and `ok` is false.
    Whether each move was legal takes the game's rules, and so `fairtable verify`.
    """
    try:
        record = read_document(text).fields
    except Unreadable as error:
        raise UnreadableRecord(f"The record can't be read: {error}.") from None
    pinned, trusted = keys is not None, by_thumbprint(record["keys"] if keys is None else keys)
    given = [SeatKey(one.get("seat"), one["key"]) for one in seat_keys]
    desk = ReceiptDesk(record, trusted)
    held = list(receipts)
    checks = tuple(map(desk.check, held))
    log = LogCheck(record, desk.notations)
    first_flaw = log.findings()[:1]
    logged = {seat: signer.public_key for seat, signer in log.seating.signers.items()}
    key_id, findings = check_signature(record, trusted, pinned=pinned)
    findings += first_flaw or seat_key_findings(logged, given)
    findings += receipt_findings(checks)
    findings += annex_findings(record.get("damaged") or ())
    trusting = taken_on_trust(record, checks, logged, given, _OPTIONS, pinned=pinned)
    is_known = is_signer_known(key_id, trusted, held, pinned=pinned)
    return Verification(tuple(findings), checks, (*_not_checked(record, log), *trusting), is_known)


def _not_checked(record: Json, log: LogCheck) -> Iterator[str]:
    yield (
        "Whether each move was legal, and each effect and score is right: that takes the game's "
        "rules. Run `fairtable verify`."
    )
    if log.seating.version < len(record["entries"]):
        yield f"The entries from {log.seating.version + 1} on: they rest on a finding."
    if record["view"] is not None:
        yield "The seed and the draws: they are secret until the match is over."
    if log.proofs.unchecked:
        yield f"{log.proofs.unchecked} signatures of players: the record shows them at the end."
