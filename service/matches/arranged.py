"""Opens a match whose seats are all filled by a service or by the server."""

from collections.abc import Sequence
from dataclasses import dataclass

from domain.game.catalogue import Catalogue
from domain.match.commands import ArrangeMatch
from domain.match.entry import Request
from domain.values.events import Event
from service.matches.editions import Editions
from service.matches.feeds import Moment
from service.matches.hot import HotMatch
from service.matches.new_matches import NewMatches
from service.matches.writer import Approval, Order, Writer


@dataclass(frozen=True)
class ArrangedMatches:
    writer: Writer
    new_matches: NewMatches
    catalogue: Catalogue
    editions: Editions

    async def open(self, match_id: str, command: ArrangeMatch, approval: Approval) -> Moment:
        """Creates an arranged match. It is safe to repeat, but only with the same command."""

        async def opener(request: Request) -> tuple[HotMatch, Sequence[Event]]:
            game = self.catalogue.latest(command.game)
            edition = self.editions.choose(game, command.edition)
            return await self.new_matches.open(
                match_id, game, edition.content, edition.hash, request
            )

        order = Order(match_id, command, command_id=match_id, opener=opener, approval=approval)
        return await self.writer.submit(order)
