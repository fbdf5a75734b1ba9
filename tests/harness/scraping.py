"""Reads what a server says about itself."""

import json

import httpx
from prometheus_client.parser import text_string_to_metric_families


def samples(url):
    """Each sample's value, by its name and label values."""
    text = httpx.get(f"{url}/metrics", trust_env=False, timeout=30).raise_for_status().text
    return {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


def moves_counted(url):
    return sum(value for key, value in samples(url).items() if key[0] == "fairtable_moves_total")


def log_of(process):
    """Fails on a whole line that is not JSON."""
    return [json.loads(line) for line in process.output().split("\n")[:-1]]
