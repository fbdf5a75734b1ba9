"""Which of a match's players are there. It is no part of the log."""

from collections.abc import AsyncGenerator
from contextlib import ExitStack
from dataclasses import dataclass

from domain.match.aggregate import Match
from domain.match.outline import MatchStatus
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from projections.redis.presence import Presence, follower
from service.matches.feeds import Feeds
from service.matches.reader import Reader
from service.players.auth.caller import Caller
from service.players.subscriptions import Subscriptions
from service.store.time import Now


@dataclass(frozen=True)
class Attending:
    presence: Presence
    reader: Reader
    feeds: Feeds
    subscriptions: Subscriptions
    now: Now

    async def present_seats(self, caller: Caller, match_id: str) -> AsyncGenerator[list[int], None]:
        """Streams the seats whose players follow the match. Raises at once without a seat in it."""
        caller.require_player()
        match = await self.reader.latest(match_id)
        _seated(match, caller)
        return self._changes(caller, match)

    async def _changes(self, caller: Caller, match: Match) -> AsyncGenerator[list[int], None]:
        match_id, version, seats = match.id, match.version, _seated(match, caller)
        told: list[int] | None = None
        with (
            self.subscriptions.open(caller, following=match_id) as subscription,
            self.presence.watching(match_id, subscription.wake),
            ExitStack() as until_the_start,
        ):
            # Seats change hands only before the start, so no move has to wake this subscription.
            feed = None
            if match.outline.status is MatchStatus.WAITING:
                feed = until_the_start.enter_context(self.feeds.join(match, subscription))
            del match  # A waiting subscriber must not keep an old version in memory.
            while True:
                await subscription.require_open()
                if feed is not None and feed.latest.version >= version:
                    seats = _seated(feed.latest, caller)
                    if feed.latest.outline.status is not MatchStatus.WAITING:
                        feed = None
                        until_the_start.close()
                absent = await self.presence.absent(seats, self.now().timestamp())
                if absent is not None:
                    present = [seat for name, seat in seats.items() if name not in absent]
                    if present != told:
                        yield (told := present)
                await subscription.wait()


def _seated(match: Match, caller: Caller) -> dict[str, int]:
    """Each player's seat, by her name as a follower. Refuses a caller who is not among them."""
    if match.outline.seat_of(caller.require_player()) is None:
        raise Refusal(
            Code.FORBIDDEN,
            "Only the players of a match see who is there. Take a seat.",
            reason=Reason.NOT_SEATED,
        )
    return {
        follower(match.id, seat.player): index
        for index, seat in enumerate(match.outline.seats)
        if seat.player and not seat.is_bot
    }
