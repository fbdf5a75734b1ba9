from datetime import datetime

import strawberry

from domain.streams.notices import NoticeKind
from service.api.fields import field
from service.api.mirrors import mirror
from service.api.types.shared import Standing

mirror(NoticeKind)


@strawberry.type(description="Something that happened. It holds no secret and no personal text.")
class Notice:
    id: strawberry.ID = field("The same at every reading, and a webhook's `webhook-id`.")
    cursor: str = field("Pass it as `after` to go on from this notice, on any replica.")
    kind: NoticeKind = field("What happened.")
    at: datetime = field("When it happened.")
    match_id: strawberry.ID | None = field("The match; null for a notice about a player.")
    group: str | None = field("The group of an arranged match.")
    reference: str | None = field("The studio's own id for an arranged match.")
    version: int | None = field("The match's entry that gave the notice, if one did.")
    dispute_id: strawberry.ID | None = field("The dispute that it is about, if any.")
    player_ids: list[strawberry.ID] = field(
        "Those whom it concerns. For a match's start and end they are in seat order, with the bots."
    )
    standings: list[Standing] = field("The result, for MATCH_FINISHED. Otherwise empty.")
