from typing import Annotated

import strawberry

from domain.record.annexes import Verdict
from domain.streams.disputes import MOST_DISPUTES
from service.api.declaring import Info, argument, field, root_field
from service.api.types.disputes import Dispute
from service.api.types.inputs import COMMAND_ID, MatchInput
from service.api.types.paging import After, First, Page
from service.limits.inputs import DEFAULT_PAGE_SIZE
from service.players.auth.caller import Role
from service.usecases import disputing, reading_disputes

strawberry.enum(Role, description="A REFEREE rules on disputes. An ADMIN erases players.")


@strawberry.input(description="A complaint about one entry of a match.")
class OpenDisputeInput(MatchInput):
    version: int = field("The entry that is disputed.")
    reason: str = field("What is wrong. The match's players and referees can read it at once.")


@strawberry.input(description="A ruling.")
class ResolveDisputeInput:
    dispute_id: strawberry.ID = field("The dispute's id.")
    verdict: Verdict = field("VOIDED strikes out the match's result.")
    reason: str = field("Why. The match's players and referees can read it at once.")
    command_id: strawberry.ID | None = field(COMMAND_ID, None)


@strawberry.type
class Query:
    @root_field(list[Role], "The roles that the caller's token carries; empty without a token.")
    def my_roles(self, info: Info) -> object:
        return reading_disputes.my_roles(info.context.caller)

    @root_field(Dispute | None, "A dispute, for whoever may see its match.")
    async def dispute(
        self, info: Info, id: Annotated[strawberry.ID, argument("The dispute's id.")]
    ) -> object:
        return await reading_disputes.dispute(*info.context, id)

    @root_field(Page[Dispute], "For referees: the disputes that await a ruling, oldest first.")
    async def open_disputes(
        self, info: Info, after: After = None, first: First = DEFAULT_PAGE_SIZE
    ) -> object:
        return await reading_disputes.open_disputes(*info.context, after, first)


@strawberry.type
class Mutation:
    @root_field(
        Dispute,
        "Disputes an entry of a match in which the caller has a seat, and attaches an audit. "
        f"She can do so from the start on, {MOST_DISPUTES} times a match.",
    )
    async def open_dispute(
        self, info: Info, input: Annotated[OpenDisputeInput, argument("The complaint.")]
    ) -> object:
        return await disputing.open_dispute(*info.context, **vars(input))

    @root_field(Dispute, "Rules on a dispute, for good. For a referee with no seat in the match.")
    async def resolve_dispute(
        self, info: Info, input: Annotated[ResolveDisputeInput, argument("The ruling.")]
    ) -> object:
        return await disputing.resolve_dispute(*info.context, **vars(input))
