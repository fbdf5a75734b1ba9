from datetime import datetime

import strawberry
from strawberry.scalars import JSON

from domain.match.commands import OnTimeout
from domain.streams.seeks import SeekStatus
from service.api.fields import field
from service.api.mirrors import mirror
from service.api.types.timing import BANK, ON_TIMEOUT, Bank

mirror(SeekStatus)


@strawberry.type(description="A player's wish for a match, until the server has seated her.")
class Seek:
    id: strawberry.ID = field("The seek's id.")
    status: SeekStatus = field("Where the seek is in its life.")
    match_id: strawberry.ID | None = field("Her match. Null until the seek is met.")
    game_id: strawberry.ID = field("The id of the game.")
    seats: int = field("The number of seats.")
    clock_seconds: int | None = field("The time for each decision; null without a clock.")
    bank: Bank | None = field(BANK)
    on_timeout: OnTimeout = field(ON_TIMEOUT)
    options: JSON | None = field("The options that differ from their defaults, if any.")
    signed: bool = field("Whether it is for a signed match.")
    bots_after_seconds: int | None = field("When bots take the empty seats; null for never.")
    needs_presence: bool = field(
        "Whether the game is fast, so that she is paired only while she follows the seek."
    )
    created_at: datetime = field("When it was opened.")
    expires_at: datetime = field("When it ends at the latest.")
