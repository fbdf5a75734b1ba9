from datetime import datetime
from typing import Any

import strawberry

from domain.record.annexes import LateMove as KeptLateMove
from domain.record.annexes import Verdict
from service.api.fields import field, resolved
from service.api.mirrors import mirror
from service.api.types.games import Game
from service.api.types.players import Player
from service.api.types.shared import Audit
from service.views.disputes import DisputeView, RulingView

mirror(Verdict)
LateMove: Any = mirror(KeptLateMove)

_OR_NULL = "Null for others, and once its author is erased."


async def _reason(root: DisputeView | RulingView) -> str | None:
    return await root.reason()


@strawberry.type(description="A referee's answer. It adds to the history and edits none of it.")
class Ruling:
    verdict: Verdict = field("VOIDED strikes out the match's result.")
    referee: Player = field("Who ruled.")
    at: datetime = field("When she ruled.")
    reason: str | None = resolved(
        _reason, f"Why she ruled so, for the players and referees. {_OR_NULL}"
    )


@strawberry.type(description="A player's complaint about one entry of a match.")
class Dispute:
    id: strawberry.ID = field("The dispute's id.")
    match_id: strawberry.ID = field("The disputed match's id.")
    game: Game = field("The game of that match.")
    version: int = field("The entry that is disputed.")
    seat: int = field("The seat of the player who opened it.")
    player: Player = field("Who opened it.")
    opened_at: datetime = field("When it was opened.")
    reason: str | None = resolved(
        _reason, f"What she says is wrong, for her and the referees. {_OR_NULL}"
    )
    audit: Audit = field(
        "The audit that ran when it was opened. If the match was not over, it names no secret."
    )
    ruling: Ruling | None = field("Null while the dispute is open.")
    can_rule: bool = field(
        "Whether it is open, and the caller a referee with no seat in the match."
    )


@strawberry.type(description="A referee saw the secrets of a match that was not over.")
class RefereeLook:
    referee: Player = field("Who looked.")
    at: datetime = field("When she first looked at that version.")
    version: int = field("The version that the match had reached. She may know all up to it.")
