"""Rematches: the players of a match that is over play again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec import UNSET
from msgspec.structs import replace

from domain.match import commands as cmd
from domain.match.aggregate import Match
from domain.match.entry import Request
from domain.match.outline import MatchStatus, Outline
from domain.streams.server_secret import ServerSecret
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from domain.values.reasons import Reason
from service.matches.access import Access, is_open_to
from service.matches.feeds import Moment
from service.matches.hot import HotMatch
from service.matches.new_matches import NewMatches
from service.matches.reader import Reader
from service.matches.rematch_terms import RematchTerms
from service.matches.writer import Order, Writer
from service.players.auth.caller import Caller
from service.settings.seating import Seating
from service.store.streams import Streams
from service.usecases.players.blocking import Blocking
from service.usecases.playing import Playing
from service.views.lookups import Lookups
from service.views.matches import MatchView, UpdateView

MOST_TRIES = 5


@dataclass(frozen=True)
class Rematching:
    reader: Reader
    writer: Writer
    streams: Streams
    playing: Playing
    blocking: Blocking
    new_matches: NewMatches
    terms: RematchTerms
    secret: ServerSecret
    seating: Seating
    lookups: Lookups

    async def rematch(
        self, caller: Caller, match_id: str, command_id: str | None, *, signs: bool
    ) -> UpdateView:
        """Opens a rematch for the first player who asks, and seats the others in it.

        Asking again changes nothing, unless it was abandoned before its start.
        """
        player = caller.require_seat_taker()
        old = await self.reader.latest(match_id)
        if not old.outline.is_over:  # Redis may be behind the log.
            old = await self.reader.from_log(match_id) or old
        _require_rematchable(old, player)
        await self.blocking.require_rematch_welcome(old.outline)
        terms = await self.terms.same_again(old)
        join = cmd.JoinMatch()
        if terms.signed:
            terms = replace(terms, host_unsigned=not signs or UNSET)
            join = cmd.JoinMatch(signs=signs or UNSET)
        for new_id in self._rematch_ids(old.id):
            try:
                moment = await self._open_or_join(
                    old, Order(new_id, terms, player, command_id), join
                )
            except Refusal as refusal:
                is_over = refusal.code is Code.WRONG_STATUS
                if not is_over or not _fell_through(await self.reader.from_log(new_id)):
                    raise
            else:
                return self.playing.update_for(player, moment)
        raise Refusal(
            Code.WRONG_STATUS,
            f"The rematch fell through {MOST_TRIES} times. Create a new match instead.",
            reason=Reason.REMATCH_FELL_THROUGH,
        )

    async def rematch_of(self, view: MatchView) -> MatchView | None:
        """The match that repeats this one. Callers share views, so only `view.access` counts."""
        if not view.aggregate.outline.is_over:
            return None
        match = await self._latest_try(view.match_id)
        if match is None:
            return None
        player = view.access.player or view.access.referee
        if match.outline.seat_of(player) is not None:
            return MatchView(self.lookups, match, Access(player=player))
        if view.access.referee and not view.access.groups:  # A rematch is in no group.
            return MatchView(self.lookups, match, Access(referee=player))
        if view.access.is_service:
            return MatchView(self.lookups, match, Access(is_service=True))
        is_open = is_open_to(match.outline, player or "")
        return MatchView(self.lookups, match, Access()) if is_open else None

    def _rematch_ids(self, match_id: str) -> Iterator[str]:
        """The ids that successive rematches get. All who ask derive the same, and so meet."""
        yield self.secret.derive_id("rematch", match_id)
        for number in range(2, MOST_TRIES + 1):
            yield self.secret.derive_id("rematch", match_id, str(number))

    async def _latest_try(self, match_id: str) -> Match | None:
        latest = None
        for new_id in self._rematch_ids(match_id):
            found = await self.reader.find(new_id)
            if not _fell_through(found):
                return found or latest
            latest = found
        return latest

    async def _open_or_join(self, old: Match, create: Order, join: cmd.JoinMatch) -> Moment:
        async def opener(request: Request) -> tuple[HotMatch, Sequence[Event]]:
            self.seating.require_players_may_create()
            edition_hash = old.outline.opened.edition_hash
            return await self.new_matches.open(
                create.match_id, old.game, old.setup.edition, edition_hash, request
            )

        try:
            return await self.writer.submit(create._replace(opener=opener))
        except Refusal as refusal:
            # The rematch exists. If the caller has used this command id in it, that was to sit
            # down.
            if refusal.code not in (Code.WRONG_STATUS, Code.COMMAND_ID_REUSED):
                raise

        async def admit(outline: Outline) -> Sequence[Event]:
            await self.blocking.require_welcome(create.player or "", outline)
            return ()

        return await self._sit_down(create._replace(command=join, approval=admit))

    async def _sit_down(self, order: Order) -> Moment:
        """Seats the caller in the rematch, or gives the latest entry if the caller sits there
        already.
        """
        try:
            return await self.writer.submit(order)
        except Refusal as refusal:
            is_seated = refusal.code is Code.BAD_INPUT
            match = await self.reader.from_log(order.match_id) if is_seated else None
            if match is None or match.outline.seat_of(order.player) is None:
                raise
        if _fell_through(match):
            raise Refusal(
                Code.WRONG_STATUS,
                "The rematch was abandoned. Create a new match instead.",
                reason=Reason.REMATCH_FELL_THROUGH,
            )
        await self.streams.confirm_durable()
        return Moment(await self.reader.logged_step(match, match.version))


def _fell_through(rematch: Match | None) -> bool:
    if rematch is None:
        return False
    outline = rematch.outline
    return outline.status is MatchStatus.ABANDONED and outline.started_version is None


def _require_rematchable(old: Match, player: str) -> None:
    if old.outline.seat_of(player) is None:
        raise Refusal(
            Code.FORBIDDEN,
            "Only a player of this match may ask for a rematch.",
            reason=Reason.NOT_SEATED,
        )
    if not old.outline.is_over:
        raise Refusal(
            Code.WRONG_STATUS,
            "This match is not over. Ask for a rematch once it is.",
            reason=Reason.NOT_OVER,
        )
    if old.outline.started_version is None and not old.outline.was_called_off:
        raise Refusal(
            Code.WRONG_STATUS,
            "This match never started. Create a new one instead.",
            reason=Reason.NOT_STARTED,
        )
