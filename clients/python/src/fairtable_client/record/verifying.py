"""The whole check of a record."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from fairtable_client.proofs.jws import RECORD_TYPE, Jws, by_thumbprint
from fairtable_client.proofs.seating import Seating
from fairtable_client.record.findings import Finding, Flawed, ReceiptCheck, Verification
from fairtable_client.record.log import LogCheck
from fairtable_client.record.mending import as_signed, digest_of
from fairtable_client.record.reading import read_record
from fairtable_client.record.receipts import ReceiptDesk
from fairtable_client.values import Json

_FAILED_RECEIPTS = {
    "CONTRADICTED": ("RECEIPT_CONTRADICTED", "shows that the server signed two histories"),
    "UNKNOWN_KEY": ("UNTRUSTED_KEY", "is signed by an unknown key"),
    "INVALID": ("BAD_RECEIPT", "was altered, or is for another match"),
}


def verify_record(
    text: str | bytes,
    *,
    keys: Iterable[Json] | None = None,
    receipts: Iterable[str] = (),
    seat_keys: Sequence[Json] = (),
) -> Verification:
    """Checks the signature, chain, seed, draws, players' signatures and shares, and the receipts.

    `keys` pins the server's JWKs. `seat_keys` lists `{"seat": …, "key": …}` as players gave them.
    Whether each move was legal takes the game's rules, and so `fairtable verify`.
    """
    record = as_signed(read_record(text))
    trusted = by_thumbprint(record["keys"] if keys is None else keys)
    desk = ReceiptDesk(record, trusted)
    checks = tuple(map(desk.check, receipts))
    log = LogCheck(record, desk.notations)
    findings = list(_signature_findings(record, trusted))
    try:
        log.run()
    except Flawed as flawed:
        findings.append(flawed.finding)
    else:
        findings += _seat_key_findings(log.seating, seat_keys)
    findings += _receipt_findings(checks)
    gaps = _not_checked(record, log, checks, seat_keys, is_pinned=keys is not None)
    return Verification(tuple(findings), checks, tuple(gaps))


def _signature_findings(record: Json, keys: Mapping[str, Json]) -> Iterator[Finding]:
    jws = Jws.read(record["signature"])
    claims = {"matchId": record["matchId"], "recordDigest": digest_of(record)}
    if jws is not None and jws.kid not in keys:
        yield Finding("UNTRUSTED_KEY", None, "The record is signed by an unknown key.")
    elif jws is None or not jws.is_signed_by(keys[jws.kid], RECORD_TYPE) or jws.claims != claims:
        yield Finding("BAD_SIGNATURE", None, "The record is not as the server signed it.")


def _seats_with(seating: Seating, pinned: Json) -> list[int]:
    holders = (seat for seat, its in seating.signers.items() if its.public_key == pinned["key"])
    return [seat for seat in holders if pinned.get("seat") in (None, seat)]


def _seat_key_findings(seating: Seating, seat_keys: Sequence[Json]) -> Iterator[Finding]:
    for pinned in seat_keys:
        if not _seats_with(seating, pinned):
            message = f"Her seat lacks the key {pinned['key']}, so someone else played in her name."
            yield Finding("WRONG_SEAT_KEY", None, message)


def _receipt_findings(checks: Sequence[ReceiptCheck]) -> Iterator[Finding]:
    """One of each kind, since a rewritten entry changes every later hash too."""
    for outcome, (code, words) in _FAILED_RECEIPTS.items():
        if failed := [check.version for check in checks if check.outcome == outcome]:
            version = min(filter(None, failed), default=None)
            which = f"The receipt for entry {version}" if version else "A receipt"
            yield Finding(code, version, f"{which} {words}.")


def _not_checked(
    record: Json,
    log: LogCheck,
    checks: Sequence[ReceiptCheck],
    seat_keys: Sequence[Json],
    *,
    is_pinned: bool,
) -> Iterator[str]:
    yield (
        "Whether each move was legal, and each effect and score is right: that takes the game's "
        "rules. Run `fairtable verify`."
    )
    if not is_pinned:
        yield "Whose key it is: the key came from the record itself. Pin the server's with `keys`."
    if log.seating.version < len(record["entries"]):
        yield f"The entries from {log.seating.version + 1} on: they rest on a finding."
    if record["view"] is not None:
        yield "The seed and the draws: they are secret until the match is over."
    if log.proofs.unchecked:
        yield f"{log.proofs.unchecked} signatures of players: the record shows them at the end."
    pinned = {seat for key in seat_keys for seat in _seats_with(log.seating, key)}
    if seats := sorted(log.seating.signers.keys() - pinned, key=repr):
        yield (
            f"Who holds the key of seat {' and seat '.join(map(ascii, seats))}: get it from the "
            "player, and pin it with `seat_keys`."
        )
    agreeing = (check for check in checks if check.outcome in ("CONFIRMED", "HASH_CONFIRMED"))
    witnessed = max((check.version or 0 for check in agreeing), default=0)
    if witnessed < record["version"]:
        yield (
            f"Whether the entries from {witnessed + 1} on are those that the players were shown: "
            "only a receipt pins them."
        )
    if record["restores"]:
        yield "Whether the restore really took place: only the operator says so."
