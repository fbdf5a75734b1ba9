"""From the bytes of a user's files to a record, keys and receipts. Each raises `Unreadable`."""

from contextlib import suppress
from io import StringIO
from typing import NamedTuple

import msgspec
from fairtable_proofs.jws import RECEIPT_TYPE, Jws
from fairtable_proofs.record.reading import not_laid_out, read_document
from fairtable_proofs.record.strict_json import Unreadable, read_json, read_text
from fairtable_proofs.values import canonical_json

from domain.match.receipt import ReceiptClaims
from domain.record.document import Record
from domain.values.signing import PublicKey


class Receipt(NamedTuple):
    """A receipt as it was handed in. Its signature is yet to be checked."""

    text: str
    claims: ReceiptClaims


class Copy(NamedTuple):
    """A typed `Document`."""

    record: Record
    mended: str | None


class RevokedKey(PublicKey, frozen=True):
    """A key that its server says was stolen. It still serves to read receipts."""

    revoked: bool = True


def read_record(content: bytes) -> Record:
    return read_copy(content).record


def read_copy(content: bytes) -> Copy:
    fields, mended = read_document(content)
    try:
        record = msgspec.convert(fields, Record)
    except msgspec.ValidationError as error:
        raise not_laid_out(error) from None
    # A difference that parsing hides, such as a missing field, would escape the signature.
    if canonical_json(record) != canonical_json(fields):
        raise Unreadable("a field was left out or respelled; fetch the record again")
    return Copy(record, mended)


def read_keys(content: bytes) -> tuple[PublicKey, ...]:
    """The Ed25519 keys of a JWK Set. Other keys and unknown fields are passed over."""
    document = read_json(content)
    listed = document.get("keys") if isinstance(document, dict) else None
    if not isinstance(listed, list):
        raise Unreadable("it is no JWK Set; save the answer to /.well-known/jwks.json")
    if isinstance(document, dict) and "signature" in document:
        raise Unreadable(
            "a record can't vouch for itself; save the answer to /.well-known/jwks.json"
        )
    ours = [key for key in listed if isinstance(key, dict) and key.get("crv") == "Ed25519"]
    if not ours:
        raise Unreadable("it holds no Ed25519 key")
    try:
        return tuple(
            (RevokedKey if key.get("revoked") else PublicKey).from_x(str(key.get("x")))
            for key in ours
        )
    except ValueError:
        raise Unreadable("one of its Ed25519 keys has no valid `x`") from None


def read_receipt(compact: str) -> Receipt:
    text = compact.strip().strip('"')
    if (jws := Jws.read(text)) is None:
        raise Unreadable("it is no receipt; a whole one has three parts, joined by dots")
    if jws.type == RECEIPT_TYPE:
        with suppress(msgspec.ValidationError):
            return Receipt(text, msgspec.convert(jws.claims, ReceiptClaims))
    raise Unreadable("it is a JWS, but no receipt")


def read_receipts(content: bytes) -> list[Receipt]:
    """One receipt a line."""
    text = read_text(content)
    receipts = []
    for number, line in enumerate(StringIO(text, newline=None), start=1):
        try:
            if not line.isspace():
                receipts.append(read_receipt(line))
        except Unreadable as error:
            raise Unreadable(f"line {number}: {error}") from None
    return receipts
