"""Prometheus metrics. No label holds an id or anything that a user wrote."""

import os

import prometheus_client
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram
from prometheus_client.multiprocess import MultiProcessCollector

from domain.values.errors import Code

MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"
SHARED_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"

_LATENCY_BUCKETS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)

MOVES = Counter("fairtable_moves", "Moves committed.", ["game", "by"])
COMMAND_SECONDS = Histogram(
    "fairtable_command_seconds", "From a command to its answer.", buckets=_LATENCY_BUCKETS
)
HTTP_REQUEST_SECONDS = Histogram(
    "fairtable_http_request_seconds", "Time to answer.", ["route"], buckets=_LATENCY_BUCKETS
)
REFUSALS = Counter("fairtable_refusals", "Errors sent to clients.", ["code"])
CONFLICTS = Counter("fairtable_conflicts", "Commands decided again after losing a race.")
PROJECTION_LAG = Gauge(
    "fairtable_projection_lag_seconds",
    "How long the follower has been short of the log's end.",
    multiprocess_mode="livemax",
)
INDEX_LAG = Gauge(
    "fairtable_index_lag_seconds",
    "How long the index has been short of the log's end.",
    multiprocess_mode="livemax",
)
DAMAGED_STREAMS = Gauge(
    "fairtable_damaged_streams",
    "Streams that can't be read, and are set aside.",
    multiprocess_mode="livemax",
)
MATCHES_SET_ASIDE = Gauge(
    "fairtable_matches_set_aside",
    "Matches that are set aside, since a plug-in's rules hung.",
    multiprocess_mode="livemax",
)
SUBSCRIPTIONS = Gauge("fairtable_subscriptions", "Open subscriptions.", multiprocess_mode="livesum")
AUDITS_FAILED = Counter("fairtable_audits_failed", "Audits with findings.")
STORE_UP = Gauge(
    "fairtable_store_up", "Whether a store answers.", ["store"], multiprocess_mode="livemin"
)
STORE_WRITABLE = Gauge(
    "fairtable_store_writable",
    "Whether a move could commit.",
    ["store"],
    multiprocess_mode="livemin",
)
HISTORY_CHANGED = Counter("fairtable_history_changed", "Times that Redis disagreed with the log.")
LOG_REWOUND = Gauge(
    "fairtable_log_rewound",
    "Whether the alarm of a rewound log stands.",
    multiprocess_mode="livemax",
)
WEBHOOK_ATTEMPTS = Counter("fairtable_webhook_attempts", "Webhooks sent.", ["webhook", "outcome"])
WEBHOOK_DELAY = Gauge(
    "fairtable_webhook_delay_seconds",
    "How long the oldest notice in an endpoint's outbox has waited.",
    ["webhook"],
    multiprocess_mode="livemax",
)
WEBHOOKS_SET_ASIDE = Gauge(
    "fairtable_webhook_set_aside",
    "Notices that an endpoint never took.",
    ["webhook"],
    multiprocess_mode="livemax",
)

prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
# Prometheus sees no increase in a series that first appears at 1.
for _code in Code:
    REFUSALS.labels(_code)


def exposition() -> bytes:
    """Summed over all processes, where `serve --workers` has started several."""
    if SHARED_FOLDER_VARIABLE not in os.environ:
        return prometheus_client.generate_latest()
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return prometheus_client.generate_latest(registry)
