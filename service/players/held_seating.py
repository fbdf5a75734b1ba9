"""What is held on how a player came to sit with others, for the copy of her data."""

from dataclasses import dataclass

import msgspec

from domain.streams.seeks import Seek
from projections.index import invitations
from service.players.seeks import Seeks
from service.store.index import Index


@dataclass(frozen=True)
class HeldSeating:
    seeks: Seeks
    index: Index

    async def on(self, player_id: str) -> dict[str, object]:
        """A player's seeks and invitations, ready for JSON, the oldest first."""
        return {
            "seeks": [*map(_seek, await self.seeks.all_of(player_id))],
            "invitations": [
                {"matchId": match_id, "hostId": host, "inviteeId": invitee, "at": at.isoformat()}
                for match_id, host, invitee, at in await self.index.read(
                    invitations.concerning, player_id
                )
            ],
        }


def _seek(seek: Seek) -> dict[str, object]:
    opened = seek.opened
    return {
        "id": seek.id,
        "at": opened.at.isoformat(),
        **msgspec.to_builtins(opened.terms),
        "options": msgspec.json.decode(opened.terms.options or "null"),
        "botsAfterSeconds": opened.bots_after_seconds,
        "skill": opened.skill_thousandths / 1000,
        "status": seek.status.value,
        "closedAt": None if seek.closed is None else seek.closed.at.isoformat(),
        "matchId": seek.match_id,
    }
