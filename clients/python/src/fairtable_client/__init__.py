"""Play, sign and verify matches on a Fairtable server."""

from fairtable_client.client import Client
from fairtable_client.errors import (
    Alarm,
    ApiError,
    FairtableError,
    SecretError,
    UnreadableRecord,
    WebhookError,
)
from fairtable_client.live.match import LiveMatch
from fairtable_client.live.selection import Select
from fairtable_client.record.findings import Finding, ReceiptCheck, Verification
from fairtable_client.record.verifying import verify_record
from fairtable_client.seek import Seek
from fairtable_client.stores import FileStore, MemoryStore, Store
from fairtable_client.values import Json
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
    "UnreadableRecord",
    "Verification",
    "WebhookError",
    "verify_record",
    "verify_webhook",
]
