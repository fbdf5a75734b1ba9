"""Reports for parents, on a match or on a player, with the names that the caller may see."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import msgspec

from domain.game.catalogue import Catalogue
from domain.match.outline import MatchStatus
from domain.record import Record, Unreadable
from domain.report import Career, Story, match_report, player_report, story_of
from domain.values.errors import Code, Refusal
from projections.index import search
from service.limits import costs
from service.limits.dear_answers import DearAnswers
from service.limits.inputs import checked_key, not_found
from service.limits.pacing import current_work
from service.matches.access import present_access
from service.matches.case_files import CaseFiles
from service.matches.reader import unless_spoiled
from service.players.auth.caller import Caller, Role
from service.players.keys import Keys
from service.store.index import Index
from service.usecases.proof.auditing import Auditing
from service.usecases.proof.exporting import Exporting
from service.views.disputes import RulingView
from service.views.lookups import Lookups
from service.views.matches import MatchView

_LONGEST_SECONDS = 20.0
"""How long a report on a player may go on to older matches, before a proxy would give up on it."""
_REPLAYS_OF_AN_ENTRY = 3


class _OneAtATime(asyncio.Lock):
    """A report on a player takes seconds, so a process works on one at a time."""

    def __init__(self) -> None:
        super().__init__()


@dataclass(frozen=True)
class Reporting:
    exporting: Exporting
    auditing: Auditing
    cases: CaseFiles
    index: Index
    keys: Keys
    catalogue: Catalogue
    lookups: Lookups
    turn: _OneAtATime
    dear: DearAnswers

    async def on_match(self, view: MatchView, caller: Caller) -> str | None:
        """None until the match is over, whichever version `view` shows."""
        latest = await self.cases.match(view.match_id)
        access = present_access(latest.outline, caller, view.access)
        if not (latest.outline.is_over or latest.is_damaged):
            return None
        key = None if access.referee else ("story", latest.id, latest.outline.hash)
        story = await self.dear.shared(key, partial(self._audited_story, latest.id, latest.version))
        if story is None:
            return None
        names, reasons = {}, {}
        for player in latest.outline.people:
            if name := await self.lookups.players.name(player):
                names[player] = name
        for ruling in story.rulings:
            if words := await RulingView(self.lookups, ruling, access).reason():
                reasons[ruling.reason.digest] = words
        return await asyncio.to_thread(match_report, story, names, reasons)

    async def on_player(self, caller: Caller, player: str) -> str:
        groups: tuple[str, ...] = ()
        if checked_key("id", player) != caller.require_player():
            caller.require_role(Role.REFEREE, Role.SERVICE)
            groups = () if caller.is_service else tuple(sorted(caller.groups))
        if await self.lookups.players.find(player) is None:
            raise not_found("player")
        wanted = search.MatchFilter(player, status=MatchStatus.FINISHED, groups=groups)
        career, is_late, is_partial = Career(player), False, False
        until = time.monotonic() + _LONGEST_SECONDS
        await self.index.wait()
        async for match_ids in self.index.match_ids(wanted):
            if is_partial := is_late:
                break
            async with self.turn:
                await self._add(career, match_ids)
            is_late = time.monotonic() > until
        is_known = await self.lookups.acquaintance.knows(caller, player)
        name = await self.lookups.players.name(player) if is_known else None
        return await asyncio.to_thread(player_report, career, name, is_partial=is_partial)

    async def _add(self, career: Career, match_ids: Sequence[str]) -> None:
        records = await self.exporting.public_records(match_ids)
        for match_id, record in zip(match_ids, records, strict=True):
            story = await unless_spoiled(self._story(record))
            if story is None:  # The index says that it is finished, so its end is lost or damaged.
                career.flawed.append(match_id)
            else:
                career.add(story)

    async def _audited_story(self, match_id: str, version: int) -> Story | None:
        (record,) = await self.exporting.public_records([match_id])
        if (story := await self._story(record)) is not None:
            audit = await self.auditing.audit(match_id, reaches=version)
            story.findings = story.findings or audit.findings
        return story

    async def _story(self, content: bytes | Refusal) -> Story | None:
        """None unless the log says that the match is over."""
        if isinstance(content, Refusal):
            raise content
        keys = await self.keys.public()

        def tell() -> Story | None:
            record = msgspec.json.decode(content, type=Record)
            return story_of(record, self.catalogue, keys) if record.is_over else None

        try:
            story = await asyncio.to_thread(tell)
        except Unreadable as error:
            raise Refusal(Code.INTERNAL, f"The match's record can't be checked: {error}.") from None
        entries = story.check.entries if story else 0
        current_work().folding_points += costs.FOLDED_ENTRY.points * entries * _REPLAYS_OF_AN_ENTRY
        return story
