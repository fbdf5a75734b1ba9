"""A match and its disputes for those who must settle them, however damaged either is."""

from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from domain.game.catalogue import Catalogue
from domain.match.aggregate import Match
from domain.match.outline import MatchStatus
from domain.streams.disputes import Docket, disputes_stream
from domain.values.errors import Code, Refusal
from projections.index import matches
from service.limits.inputs import checked_id
from service.matches.editions import Editions
from service.matches.reader import Reader
from service.store.index import Index
from service.store.streams import Streams


@dataclass(frozen=True)
class CaseFiles:
    reader: Reader
    streams: Streams
    index: Index
    catalogue: Catalogue
    editions: Editions

    async def match(self, match_id: str, *, from_log: bool = False) -> Match:
        """The match as it is now. If its log fails before play begins, the index says who played.

        Such a match has no state, and the standard edition stands in for its own.
        """
        checked_id("match", match_id)
        try:
            logged = await self.reader.from_log(match_id) if from_log else None
            match = logged or await self.reader.latest(match_id)
        except Refusal as refusal:
            is_lost = refusal.code in (Code.INTERNAL, Code.NOT_FOUND)
            if is_lost and (indexed := await self._indexed(match_id)):
                return indexed
            raise
        if match.is_damaged and match.outline.status is MatchStatus.WAITING:
            return await self._indexed(match_id) or match
        return match

    async def docket(self, match_id: str) -> Docket:
        """The disputes that can be read. The audit tells of any others."""
        return Docket.of(match_id, await self.streams.salvage(disputes_stream(match_id)))

    async def _indexed(self, match_id: str) -> Match | None:
        with suppress(ValueError):
            if outline := (await self.index.glance(matches.summaries, [match_id])).get(match_id):
                opened = outline.opened
                game = self.catalogue.at_version(opened.game_id, opened.rules_version)
                edition = self.editions.choose(game, None).content
                return replace(Match.of(game, edition, replace(outline, waits=())), is_damaged=True)
        return None
