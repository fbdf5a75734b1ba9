"""Matches for a list, without the cost of folding them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from domain.match.aggregate import DamagedLog, Match
from domain.match.chain import match_stream
from domain.match.outline import Outline
from projections.index import damage, matches
from projections.index.sql import Execute
from projections.lists import summaries as unfinished
from projections.lists.store import ListStore
from service.limits.pacing import each_of, pause_if_due
from service.matches.loader import Loader
from service.matches.reader import Reader, unless_spoiled
from service.store.index import Index


@dataclass(frozen=True)
class Summaries:
    lists: ListStore
    index: Index
    loader: Loader
    reader: Reader

    async def of(self, match_ids: Sequence[str]) -> list[Match]:
        """The matches for a list, perhaps without their games' states. Unreadable ones are left
        out.
        """
        outlines: dict[str, Outline] = {}
        damaged: set[str] = set()
        if match_ids and self.lists.keyspace.is_up:
            outlines = await unfinished.read(self.lists, match_ids)
        if others := [match_id for match_id in match_ids if match_id not in outlines]:
            indexed, damaged = await self.index.glance(_settled, others)
            outlines |= indexed
        # A summary lacks a signed match's signers, so such a match is replayed.
        outlines = {key: one for key, one in outlines.items() if one.signing is None}
        others = [match_id for match_id in match_ids if match_id not in outlines]
        found = {match.id: match for match in await self.folded(others)}
        for match_id, outline in outlines.items():
            await pause_if_due()
            if match := await unless_spoiled(self._without_state(outline)):
                found[match_id] = replace(match, is_damaged=match_stream(match_id) in damaged)
        return [found[match_id] for match_id in match_ids if match_id in found]

    async def folded(self, match_ids: Sequence[str]) -> list[Match]:
        """The matches with their states."""
        find = partial(self.reader.find, in_passing=True)
        found = await each_of(match_ids, lambda match_id: unless_spoiled(find(match_id)))
        return [match for match in found if match is not None]

    async def _without_state(self, outline: Outline) -> Match | None:
        with suppress(DamagedLog):
            return Match.of(*await self.loader.game_and_edition(outline), outline)
        return None


def _settled(execute: Execute, match_ids: Sequence[str]) -> tuple[dict[str, Outline], set[str]]:
    """The summaries that will change no more, and the streams among them that are set aside."""
    damaged = damage.of(execute, map(match_stream, match_ids))
    found = matches.summaries(execute, match_ids).items()
    return {key: one for key, one in found if one.is_over or match_stream(key) in damaged}, damaged
