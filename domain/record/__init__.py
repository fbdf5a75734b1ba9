"""The record of a match: writing it, reading it and checking it. docs/record.md specifies it."""

from fairtable_proofs.record.strict_json import Unreadable

from domain.record.annexes import Dispute, Look, Restore, Ruling, Verdict
from domain.record.building import build_record
from domain.record.document import Record
from domain.record.reading import read_copy, read_keys, read_receipt, read_receipts, read_record
from domain.record.schema import record_schema
from domain.record.verifying import Verification, verify_record

__all__ = [
    "Dispute",
    "Look",
    "Record",
    "Restore",
    "Ruling",
    "Unreadable",
    "Verdict",
    "Verification",
    "build_record",
    "read_copy",
    "read_keys",
    "read_receipt",
    "read_receipts",
    "read_record",
    "record_schema",
    "verify_record",
]
