"""Answers must not be cached, since a cached one could outlive an erasure."""

NOT_STORED = {"Cache-Control": "no-store"}
