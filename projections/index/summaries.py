"""A match's summary is its outline, without the secret counts of its draws."""

import msgspec
from msgspec.structs import replace

from domain.match.outline import Outline

read_summary = msgspec.json.Decoder(Outline).decode


def summary_of(outline: Outline) -> str:
    return msgspec.json.encode(replace(outline, main_draws=0, optional_draws=0)).decode()
