"""The command that opens a rematch."""

from dataclasses import dataclass

from msgspec.structs import replace

from domain.match import commands as cmd
from domain.match.aggregate import Match
from domain.match.outline import Seat
from service.matches.rating_policy import RatingPolicy
from service.matches.reader import Reader
from service.players.registry import Players
from service.store.time import Now
from service.store.upgrade import Upgrade


@dataclass(frozen=True)
class RematchTerms:
    reader: Reader
    players: Players
    policy: RatingPolicy
    upgrade: Upgrade
    now: Now

    async def same_again(self, old: Match) -> cmd.CreateMatch:
        """The old terms and company. If it is rated, a named first seat passes to the next."""
        (entry,) = await self.reader.entries(old, 0, 1)
        terms, outline = entry.body.command, old.outline
        assert isinstance(terms, cmd.CreateMatch)
        if isinstance(terms, cmd.ArrangeMatch):
            terms = terms.as_created()
        terms = await self.policy.applied(terms, False if outline.rating_waived else None)
        is_upgraded = await self.upgrade.is_finished()
        company = [await self._companion(seat, is_upgraded) for seat in outline.seats]
        first = outline.first_seat
        if first is not None and is_upgraded and outline.is_for_rating and terms.rated is not False:
            first = (first + 1) % len(company)
        if first is not None and company[first].is_gone:
            first = None
        again = cmd.Rematch(old.id, tuple(company))
        return replace(terms, character=None, first_seat=first, rematch=again)

    async def _companion(self, seat: Seat, is_upgraded: bool) -> cmd.Companion:
        if seat.is_bot or seat.player is None:
            return cmd.Companion(None, seat.character)
        player = await self.players.find(seat.player) if is_upgraded else None
        if player and not player.may_play(self.now()):
            return cmd.Companion(None, None, is_gone=True)
        return cmd.Companion(seat.player, seat.character)
