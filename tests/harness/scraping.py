"""Reads what a server says about itself."""

import json

import httpx
from prometheus_client.parser import text_string_to_metric_families

from service.telemetry import metrics


def exposition(server):
    """A server in a thread shares this process's metrics. Any other needs a `metrics_port`."""
    if not hasattr(server, "environment"):
        return metrics.exposition().decode()
    url = f"http://127.0.0.1:{server.environment['FAIRTABLE_METRICS_PORT']}/metrics"
    return httpx.get(url, trust_env=False, timeout=30).raise_for_status().text


def samples(server):
    """Each sample's value, by its name and label values."""
    return {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(exposition(server))
        for sample in family.samples
    }


def moves_counted(server):
    return sum(value for key, value in samples(server).items() if key[0] == "fairtable_moves_total")


def log_of(process):
    """Fails on a whole line that is not JSON."""
    return [json.loads(line) for line in process.output().split("\n")[:-1]]
