"""Opens a match whose seats are all filled by a service or by the server."""

from dataclasses import dataclass
from functools import partial

from domain.match.commands import ArrangeMatch
from service.matches.feeds import Moment
from service.matches.new_matches import NewMatches
from service.matches.writer import Approval, Order, Writer


@dataclass(frozen=True)
class ArrangedMatches:
    writer: Writer
    new_matches: NewMatches

    async def open(self, match_id: str, command: ArrangeMatch, approval: Approval) -> Moment:
        """Creates an arranged match. It is safe to repeat, but only with the same command."""
        opener = partial(self.new_matches.as_asked, match_id)
        order = Order(match_id, command, command_id=match_id, opener=opener, approval=approval)
        return await self.writer.submit(order)
