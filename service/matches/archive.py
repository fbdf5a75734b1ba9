"""Matches as the log itself holds them, for audits, records and restores. No copy is used."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from domain.game.chance import Seed
from domain.match.aggregate import DamagedLog, blank_outline
from domain.match.chain import Link, match_stream
from domain.match.entry import read_outline_entry
from domain.match.outline import Outline
from domain.record.building import ended
from domain.streams.match_companions import EditionKept, SeedKept, edition_stream, seed_stream
from service.matches.loader import read_links
from service.store.heads import Head
from service.store.log import Log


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


@dataclass(frozen=True)
class Archive:
    log: Log

    async def evidence(self, match_id: str) -> Evidence:
        """Reads a match's entries, seed and edition for an audit, leaving out what
        can't be read.
        """
        links: list[Link] = []
        for event in await self.log.stored(match_stream(match_id)):
            with suppress(DamagedLog):
                links += read_links([event.state])
        seed: Seed | None = None
        editions: dict[str, bytes] = {}
        with suppress(ValueError):
            seed = await self.seed(match_id)
        with suppress(ValueError, IndexError, DamagedLog):
            edition_hash = blank_outline(links[0]).opened.edition_hash
            if kept := await self.log.first(edition_stream(edition_hash), EditionKept):
                editions[edition_hash] = bytes(kept.content)
        return Evidence(links, seed, editions)

    async def seed(self, match_id: str) -> Seed | None:
        kept = await self.log.first(seed_stream(match_id), SeedKept)
        return kept.seed if kept else None

    async def opening_if_unfinished(self, head: Head) -> Outline | None:
        """The match as entry 1 left it, or None if it is over. Raises `DamagedLog`."""
        first = await self.log.stored(head.stream, until=1)
        if not first:
            raise DamagedLog(1, "is missing")
        last = await self.log.stored(head.stream, after=head.version - 1)
        opening = next(read_links([first[0].state]))
        blank = blank_outline(opening)
        latest = next(read_links([last[-1].state], head.version - 1))
        return None if ended(blank, latest).is_over else blank.after(read_outline_entry(opening))
