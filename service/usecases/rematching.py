"""Rematches: the players of a match that is over play again."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from domain.match import commands as cmd
from domain.match.aggregate import Match
from domain.match.entry import Request
from domain.match.outline import MatchStatus
from domain.streams.server_secret import ServerSecret
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from service.matches.access import Access, is_open_to
from service.matches.feeds import Moment
from service.matches.hot import HotMatch
from service.matches.new_matches import NewMatches
from service.matches.reader import Reader
from service.matches.writer import Order, Writer
from service.players.auth.caller import Caller
from service.store.streams import Streams
from service.usecases.playing import Playing
from service.views.lookups import Lookups
from service.views.matches import MatchView, UpdateView


@dataclass(frozen=True)
class Rematching:
    reader: Reader
    writer: Writer
    streams: Streams
    playing: Playing
    new_matches: NewMatches
    secret: ServerSecret
    lookups: Lookups

    async def rematch(self, caller: Caller, match_id: str, command_id: str | None) -> UpdateView:
        """The first to ask opens it, and the others sit down. Asking again changes nothing."""
        player = caller.require_seat_taker()
        old = await self.reader.latest(match_id)
        if not old.outline.is_over:  # Redis may be behind the log.
            old = await self.reader.from_log(match_id) or old
        _require_rematchable(old, player)
        new_id = self._rematch_id(old.id)

        async def opener(request: Request) -> tuple[HotMatch, Sequence[Event]]:
            edition_hash = old.outline.opened.edition_hash
            return await self.new_matches.open(
                new_id, old.game, old.setup.edition, edition_hash, request
            )

        create = Order(new_id, await self._same_again(old), player, command_id, opener=opener)
        try:
            moment = await self.writer.submit(create)
        except Refusal as refusal:
            # The rematch exists. If she has used this command id in it, that was to sit down.
            if refusal.code not in (Code.WRONG_STATUS, Code.COMMAND_ID_REUSED):
                raise
            moment = await self._sit_down(Order(new_id, cmd.JoinMatch(), player, command_id))
        return self.playing.update_for(player, moment)

    async def rematch_of(self, view: MatchView) -> MatchView | None:
        """The match that repeats this one. Callers share views, so only `view.access` counts."""
        if not view.aggregate.outline.is_over:
            return None
        match = await self.reader.find(self._rematch_id(view.match_id))
        if match is None:
            return None
        player = view.access.player or view.access.referee
        if match.outline.seat_of(player) is not None:
            return MatchView(self.lookups, match, Access(player=player))
        if view.access.referee:
            return MatchView(self.lookups, match, Access(referee=player))
        if view.access.is_service:
            return MatchView(self.lookups, match, Access(is_service=True))
        is_open = is_open_to(match.outline, player or "")
        return MatchView(self.lookups, match, Access()) if is_open else None

    def _rematch_id(self, match_id: str) -> str:
        return self.secret.derive_id("rematch", match_id)

    async def _same_again(self, old: Match) -> cmd.Command:
        (first,) = await self.reader.entries(old, 0, 1)
        company = tuple(
            cmd.Companion(None if seat.is_bot else seat.player, seat.character)
            for seat in old.outline.seats
        )
        again = cmd.Rematch(old.id, company)
        return replace(
            first.body.command, character=None, first_seat=old.outline.first_seat, rematch=again
        )

    async def _sit_down(self, order: Order) -> Moment:
        """Seats her in the rematch. If she sits there already, gives the latest entry."""
        try:
            return await self.writer.submit(order)
        except Refusal as refusal:
            is_seated = refusal.code is Code.BAD_INPUT
            match = await self.reader.from_log(order.match_id) if is_seated else None
            if match is None or match.outline.seat_of(order.player) is None:
                raise
        if match.outline.status is MatchStatus.ABANDONED and match.outline.started_version is None:
            raise Refusal(
                Code.WRONG_STATUS, "The rematch was abandoned. Create a new match instead."
            )
        await self.streams.confirm_durable()
        return Moment(await self.reader.logged_step(match, match.version))


def _require_rematchable(old: Match, player: str) -> None:
    if old.outline.seat_of(player) is None:
        raise Refusal(Code.FORBIDDEN, "Only a player of this match may ask for a rematch.")
    if not old.outline.is_over:
        raise Refusal(Code.WRONG_STATUS, "This match is not over. Ask for a rematch once it is.")
    if old.outline.started_version is None:
        raise Refusal(Code.WRONG_STATUS, "This match never started. Create a new one instead.")
