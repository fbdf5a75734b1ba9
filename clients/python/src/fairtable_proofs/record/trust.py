"""Checks whose keys stand behind a record, and says what only keys and receipts could settle."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from fairtable_proofs.findings import Finding, Flaw, quoted
from fairtable_proofs.jws import RECEIPT_TYPE, RECORD_TYPE, Jws
from fairtable_proofs.record.mending import digest_of
from fairtable_proofs.record.receipts import ReceiptCheck, ReceiptOutcome
from fairtable_proofs.values import Json


class SeatKey(NamedTuple):
    """A key that a player says is their own. Without `seat`, any seat may have it."""

    seat: int | None
    public_key: str

    def seats_among(self, logged: Mapping[int, str | None]) -> list[int]:
        holders = (seat for seat, key in logged.items() if key == self.public_key)
        return [seat for seat in holders if self.seat in (None, seat)]


class Options(NamedTuple):
    """What the user's tool calls each input, for advice."""

    keys: str
    seat_keys: str
    receipt: str


def check_signature(
    record: Json, keys: Mapping[str, Json], *, pinned: bool
) -> tuple[str | None, list[Finding]]:
    """The id of the key that signed the record, or else the finding."""
    jws = Jws.read(record["signature"])
    if jws is None:
        return None, [Flaw.BAD_SIGNATURE.at(None, "The record's signature is no compact JWS.")]
    if jws.kid not in keys:
        where = "the keys that you pinned" if pinned else "its own keys"
        message = f"The record is signed by the key {quoted(jws.kid)}, which is not among {where}."
        return None, [Flaw.UNTRUSTED_KEY.at(None, message)]
    if not jws.is_signed_by(keys[jws.kid], RECORD_TYPE):
        message = "The record's signature is not one that the server made for a record."
        return None, [Flaw.BAD_SIGNATURE.at(None, message)]
    if jws.claims != {"matchId": record["matchId"], "recordDigest": digest_of(record)}:
        message = "The record was changed after the server signed it."
        return None, [Flaw.BAD_SIGNATURE.at(None, message)]
    return jws.kid, []


def annex_findings(damaged: Iterable[str]) -> list[Finding]:
    """A finding for each field that the server couldn't fill whole. It may lack a voiding."""
    return [
        Flaw.EVENT_DAMAGED.at(None, f"The server can't read all of the match's {quoted(field)}.")
        for field in damaged
    ]


def is_signer_known(
    key_id: str | None, keys: Mapping[str, Json], receipts: Iterable[str], *, pinned: bool
) -> bool:
    """Whether something outside the record vouches for the key that signed it.

    Anyone can alter a record and sign it with a new key. A receipt under another of the record's
    keys shows nothing, since the forger can list the server's key beside the new one. A revoked
    key's thief can sign anything, with any date.
    """
    if key_id is None or keys[key_id].get("revoked"):
        return False
    held = filter(None, (Jws.read(receipt.strip()) for receipt in receipts))
    return pinned or any(jws.is_signed_by(keys[key_id], RECEIPT_TYPE) for jws in held)


def seat_key_findings(
    logged: Mapping[int, str | None], pinned: Sequence[SeatKey]
) -> Iterator[Finding]:
    """`logged` has the public key of each seat that signs."""
    for key in pinned:
        if not key.seats_among(logged):
            who = "No seat has" if key.seat is None else f"Seat {key.seat} does not have"
            yield Flaw.WRONG_SEAT_KEY.at(
                None,
                f"{who} the key {key.public_key} in this record. If that was the player's key in "
                "this match, someone else played in that player's name.",
            )


def taken_on_trust(
    record: Json,
    checks: Sequence[ReceiptCheck],
    logged: Mapping[int, str | None],
    seat_keys: Sequence[SeatKey],
    options: Options,
    *,
    pinned: bool,
) -> Iterator[str]:
    """A sentence for each thing that rests on the record's own word."""
    if not pinned:
        yield (
            "Whose key it is: the key came from the record itself. "
            f"Pin the server's keys with {options.keys}."
        )
    vouched = {seat for key in seat_keys for seat in key.seats_among(logged)}
    if seats := [ascii(seat) for seat, key in logged.items() if key and seat not in vouched]:
        yield (
            f"Who holds the key of seat {' and seat '.join(sorted(seats))}: it came from the "
            f"record itself. Get it from the player, and pin it with {options.seat_keys}."
        )
    confirming = (ReceiptOutcome.CONFIRMED, ReceiptOutcome.HASH_CONFIRMED)
    witnessed = max((c.version or 0 for c in checks if c.outcome in confirming), default=0)
    if witnessed < record["version"]:
        yield (
            f"Whether the entries from {witnessed + 1} on are those that the players were shown: a "
            f"server could write another lawful history. A {options.receipt} pins all up to its "
            "entry."
        )
    if record["restores"]:
        yield "Whether the restore really took place: only the operator says so."
