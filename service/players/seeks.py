"""Each player's seeks, as the log has them."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from msgspec import UNSET

from domain.streams.seeks import (
    Seek,
    SeekOpened,
    SeeksListed,
    SeekStatus,
    seek_stream,
    seeker_stream,
)
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from domain.values.reasons import Reason
from service.limits.inputs import not_found
from service.settings.seating import Seating
from service.store.log import Conflict
from service.store.streams import Streams
from service.store.time import Now

_CLOSED_SEEKS_LISTED = 10
_TRIES = 20


@dataclass(frozen=True)
class Seeks:
    streams: Streams
    seating: Seating
    now: Now

    async def find(self, seek_id: str) -> Seek | None:
        """The seek, if it exists. It may still read as open for a moment after it has closed."""
        return Seek.of(await self.streams.read(seek_stream(seek_id)))

    async def logged(self, seek_id: str) -> Seek | None:
        return Seek.of(await self.streams.logged(seek_stream(seek_id)))

    async def latest_of(self, player: str) -> list[Seek]:
        """A player's open seeks and the last few closed ones, the newest first."""
        return await self._listed_in(await self.streams.last(seeker_stream(player)))

    async def all_of(self, player: str) -> list[Seek]:
        """All of a player's seeks, the oldest first."""
        lists = await self.streams.logged(seeker_stream(player))
        seek_ids = [listed.seek_ids[0] for listed in lists if isinstance(listed, SeeksListed)]
        return [seek for seek_id in dict.fromkeys(seek_ids) if (seek := await self.logged(seek_id))]

    async def list_of(self, player: str) -> SeeksListed:
        """The latest list of a player who has sought, from the log itself."""
        listed = await self.streams.last(seeker_stream(player))
        assert isinstance(listed, SeeksListed)
        return listed

    async def overtaken(self, players: Sequence[str]) -> list[Event]:
        """The closings of these players' fast seeks, to commit as a fast match of theirs starts."""
        lists = await asyncio.gather(*map(self.latest_of, players))
        return [
            seek.opened.closing(SeekStatus.CANCELLED, self.now())
            for seeks in lists
            for seek in seeks
            if seek.closed is None and seek.opened.terms.is_fast
        ]

    async def open(self, opened: SeekOpened) -> Seek:
        """Opens a seek and cancels those that it replaces. If its id exists, gives that seek."""
        stream = seeker_stream(opened.player)
        for _ in range(_TRIES):
            last = await self.streams.last(stream)
            if earlier := last and await self.logged(opened.seek_id):
                await self.streams.confirm_durable()
                return earlier
            seeks = await self._listed_in(last)
            still_open = [seek.opened for seek in seeks if seek.closed is None]
            replaced = [old for old in still_open if opened.terms.replaces(old.terms)]
            self._require_room(len(still_open) - len(replaced))
            listed = SeeksListed(
                stream=stream,
                version=last.version + 1 if last else 1,
                seek_ids=(opened.seek_id, *_worth_listing(seeks)),
                meetings=last.meetings if isinstance(last, SeeksListed) else UNSET,
            )
            closings = (old.closing(SeekStatus.CANCELLED, opened.at) for old in replaced)
            with suppress(Conflict):
                await self.streams.append([opened, listed, *closings])
                return Seek(opened)
        problem = "Your other requests to seek got in the way. Send one at a time."
        raise Refusal(Code.RATE_LIMITED, problem, retry_after=1)

    async def close(self, seek_id: str, status: SeekStatus) -> Seek:
        """Closes a seek, and gives it as it ended, which may have been in another
        way just before.
        """

        async def decide(events: list[Event]) -> list[Event]:
            seek = Seek.of(events)
            return [seek.opened.closing(status, self.now())] if seek and not seek.closed else []

        if seek := Seek.of(await self.streams.change(seek_stream(seek_id), decide)):
            return seek
        raise not_found("seek")

    async def _listed_in(self, listed: Event | None) -> list[Seek]:
        seek_ids = listed.seek_ids if isinstance(listed, SeeksListed) else ()
        return [seek for seek in await asyncio.gather(*map(self._as_it_is, seek_ids)) if seek]

    async def _as_it_is(self, seek_id: str) -> Seek | None:
        """The seek's current state.

        A closed seek never changes, so only an open one needs the log.
        """
        seek = await self.find(seek_id)
        return seek if seek and seek.closed else await self.logged(seek_id)

    def _require_room(self, held: int) -> None:
        if held >= self.seating.max_seeks:
            problem = f"You have {held} seeks open, which is the most. Cancel one."
            raise Refusal(Code.FORBIDDEN, problem, reason=Reason.TOO_MANY_SEEKS)


def _worth_listing(newest_first: list[Seek]) -> Iterable[str]:
    forgotten = [seek for seek in newest_first if seek.closed][_CLOSED_SEEKS_LISTED:]
    return [seek.id for seek in newest_first if seek not in forgotten]
