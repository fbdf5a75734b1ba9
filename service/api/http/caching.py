"""An answer that a cache kept could outlive an erasure."""

NOT_STORED = {"Cache-Control": "no-store"}
