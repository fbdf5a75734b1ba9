"""Play, sign and verify matches on a Fairtable server."""

from fairtable_proofs.findings import Finding
from fairtable_proofs.record.receipts import ReceiptCheck
from fairtable_proofs.values import Json

from fairtable_client.client import Client
from fairtable_client.errors import (
    Alarm,
    ApiError,
    FairtableError,
    SecretError,
    UnreadableRecord,
    WebhookError,
)
from fairtable_client.listing import Summary
from fairtable_client.live.match import LiveMatch
from fairtable_client.live.selection import Select
from fairtable_client.seek import Seek
from fairtable_client.stores import FileStore, MemoryStore, Store
from fairtable_client.verifying import Verification, verify_record
from fairtable_client.webhooks import verify_webhook

__all__ = [
    "Alarm",
    "ApiError",
    "Client",
    "FairtableError",
    "FileStore",
    "Finding",
    "Json",
    "LiveMatch",
    "MemoryStore",
    "ReceiptCheck",
    "SecretError",
    "Seek",
    "Select",
    "Store",
    "Summary",
    "UnreadableRecord",
    "Verification",
    "WebhookError",
    "verify_record",
    "verify_webhook",
]
