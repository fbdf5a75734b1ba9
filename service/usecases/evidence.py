"""What audits and records rest on. It comes from the log itself, never from a copy."""

from contextlib import suppress
from typing import NamedTuple

from domain.game.chance import Seed
from domain.match.aggregate import DamagedLog, blank_outline
from domain.match.chain import Link, match_stream
from domain.record.building import ended
from domain.streams.match_companions import EditionKept, SeedKept, edition_stream, seed_stream
from domain.streams.topics import decode_event
from domain.values.events import Event
from service.app import App
from service.matches.loader import read_links


class Evidence(NamedTuple):
    links: list[Link]
    seed: Seed | None
    editions: dict[str, bytes]

    @property
    def is_over(self) -> bool:
        try:
            return ended(blank_outline(self.links[0]), self.links[-1]).is_over
        except (IndexError, DamagedLog):
            return False


async def evidence_of(app: App, match_id: str) -> Evidence:
    """Whatever can't be read is left out, and an audit reports it as missing."""
    links: list[Link] = []
    for event in await app.log.stored(match_stream(match_id)):
        with suppress(DamagedLog):
            links += read_links([event.state])
    seed: Seed | None = None
    editions: dict[str, bytes] = {}
    with suppress(ValueError):
        kept_seed = await app.log.first(seed_stream(match_id), SeedKept)
        seed = kept_seed.seed if kept_seed else None
    with suppress(ValueError, IndexError, DamagedLog):
        edition_hash = blank_outline(links[0]).opened.edition_hash
        if kept := await app.log.first(edition_stream(edition_hash), EditionKept):
            editions[edition_hash] = bytes(kept.content)
    return Evidence(links, seed, editions)


async def logged_events(app: App, stream: str) -> list[Event]:
    return [decode_event(event.state) for event in await app.log.stored(stream)]
