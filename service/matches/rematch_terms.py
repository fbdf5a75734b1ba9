"""The command that opens a rematch."""

from dataclasses import dataclass

from msgspec import UNSET
from msgspec.structs import replace

from domain.match import commands as cmd
from domain.match.aggregate import Match
from domain.match.outline import Outline, Seat
from service.matches.rating_policy import RatingPolicy
from service.matches.reader import Reader, unless_spoiled
from service.players.registry import Players
from service.store.time import Now

_GONE = cmd.Companion(None, None, is_gone=True)


@dataclass(frozen=True)
class RematchTerms:
    reader: Reader
    players: Players
    policy: RatingPolicy
    now: Now

    async def same_again(self, old: Match) -> cmd.CreateMatch:
        """The command that repeats a match.

        If that is rated and was played, a named first seat moves on by one. A public table keeps no
        seat for a stranger who didn't come.
        """
        (entry,) = await self.reader.entries(old, 0, 1)
        terms, outline = entry.body.command, old.outline
        assert isinstance(terms, cmd.CreateMatch)
        if isinstance(terms, cmd.ArrangeMatch):
            terms = terms.as_created()
        terms = self.policy.repeated(terms)
        is_public = outline.opened.visibility is cmd.Visibility.PUBLIC
        company = [
            _GONE if is_public and seat.missed_opening else await self._companion(seat)
            for seat in outline.seats
        ]
        was_rated = outline.is_for_rating and not outline.was_called_off
        first = outline.first_seat
        if first is not None and was_rated and terms.rated is not False:
            first = (first + 1) % len(company)
        if first is not None and company[first].is_gone:
            first = None
        again = cmd.Rematch(old.id, tuple(company), await self._had_invitee(outline))
        return replace(terms, seats=len(company), character=None, first_seat=first, rematch=again)

    async def _had_invitee(self, outline: Outline) -> bool:
        """A rematch from before format 3 doesn't say, so the match that it repeats has to."""
        repeated = outline.opened.rematch_of
        if repeated and outline.opened.after_invitation is UNSET and not outline.invitee_sat:
            earlier = await unless_spoiled(self.reader.find(repeated, in_passing=True))
            return earlier is None or await self._had_invitee(earlier.outline)
        return outline.has_invitee

    async def _companion(self, seat: Seat) -> cmd.Companion:
        if seat.is_bot or seat.player is None:
            return cmd.Companion(None, seat.character, bot_level=seat.bot_level.logged)
        player = await self.players.find(seat.player)
        if player and not player.may_play(self.now()):
            return _GONE
        return cmd.Companion(seat.player, seat.character)
