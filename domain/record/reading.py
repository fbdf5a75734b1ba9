"""From the bytes of a user's files to a record, keys and receipts. Each raises `Unreadable`."""

from io import StringIO
from typing import NamedTuple

import msgspec

from domain.audit.findings import clipped
from domain.match.receipt import RECEIPT_TYPE, ReceiptClaims
from domain.record.document import Record
from domain.record.mending import mended
from domain.record.strict_json import Unreadable, read_json, read_text
from domain.values import canonical_json, sha256_hex
from domain.values.formats import NEWEST_FORMAT
from domain.values.signing import Jws, PublicKey


class Receipt(NamedTuple):
    """A receipt as it was handed in. Its signature is yet to be checked."""

    jws: Jws
    claims: ReceiptClaims


class Copy(NamedTuple):
    """A record as the server signed it, from a file that a tool may have rewritten."""

    record: Record
    mended: str | None
    """What that tool did, such as "rewrote its times"."""


def read_record(content: bytes) -> Record:
    return read_copy(content).record


def read_copy(content: bytes) -> Copy:
    document = read_json(content)
    if not isinstance(document, dict) or document.get("type") != Record.__struct_config__.tag:
        raise Unreadable("it is JSON, but no record; save the answer to /v1/matches/ID/record")
    layout = document.get("format")
    if isinstance(layout, int) and layout > NEWEST_FORMAT:
        raise Unreadable(f"it is a record of the newer format {layout}; upgrade Fairtable")
    try:
        document, damage = mended(document)
        record = msgspec.convert(document, Record)
        # A difference that parsing hides, such as a missing field, would escape the signature.
        faithful = sha256_hex(canonical_json(record)) == sha256_hex(canonical_json(document))
    except UnicodeError:
        raise Unreadable("it contains an unpaired surrogate (U+D800 to U+DFFF)") from None
    except msgspec.ValidationError as error:
        raise Unreadable(f"it is not laid out as a record ({clipped(str(error))})") from None
    if not faithful:
        raise Unreadable("a field was left out or respelled; fetch the record again")
    return Copy(record, damage)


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
        return tuple(PublicKey.from_x(str(key.get("x"))) for key in ours)
    except ValueError:
        raise Unreadable("one of its Ed25519 keys has no valid `x`") from None


def read_receipt(compact: str) -> Receipt:
    try:
        jws = Jws.parse(compact.strip().strip('"'))
        if jws.type != RECEIPT_TYPE:
            raise Unreadable("it is a JWS, but no receipt")
        claims = msgspec.json.decode(jws.payload, type=ReceiptClaims)
    except (ValueError, RecursionError):
        raise Unreadable("it is no receipt; a whole one has three parts, joined by dots") from None
    return Receipt(jws, claims)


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
