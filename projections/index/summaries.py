"""A match's summary is its outline, without the secret counts of its draws.

While a signed match runs, its summary lacks the signers too, since every move changes them.
"""

import msgspec
from msgspec.structs import replace

from domain.match.outline import MatchStatus, Outline
from domain.match.signed.state import Signing

read_summary = msgspec.json.Decoder(Outline).decode


def summary_of(outline: Outline) -> str:
    if outline.signing and outline.status is MatchStatus.PLAYING:
        outline = replace(outline, signing=Signing((None,) * len(outline.seats)))
    return msgspec.json.encode(replace(outline, main_draws=0, optional_draws=0)).decode()
