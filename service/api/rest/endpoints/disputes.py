"""Checking a match, and settling a dispute about it."""

from typing import Annotated

from msgspec.structs import asdict

from domain.record import record_schema
from domain.record.annexes import Verdict
from domain.values import Value, doc
from service.api.rest.declaring import (
    PREFIX,
    After,
    AsSeat,
    CommandId,
    Download,
    First,
    Int,
    MatchId,
    WholeTruth,
    get,
    post,
)
from service.app import App
from service.limits import costs
from service.limits.inputs import DEFAULT_PAGE_SIZE
from service.players.auth.caller import Caller
from service.usecases import auditing, disputing, exporting, looking, reading, reading_disputes

DisputeId = Annotated[str, doc("The dispute's id.")]


class OpenDisputeBody(Value, frozen=True):
    """A complaint about one entry of a match."""

    version: Annotated[Int, doc("The entry that is disputed.")]
    reason: Annotated[str, doc("What is wrong, for the match's players and referees.")]


class ResolveDisputeBody(Value, frozen=True):
    """A ruling."""

    verdict: Annotated[Verdict, doc("VOIDED strikes out the match's result.")]
    reason: Annotated[str, doc("Why, for the match's players and referees.")]


@get("/matches/{matchId}/audit", "Match.audit", cost=costs.AUDIT)
async def audit_match(app: App, caller: Caller, match_id: MatchId) -> object:
    """Replay the stored log from its first entry, and check it"""
    return await auditing.audit_view(await reading.match(app, caller, match_id))


@get("/matches/{matchId}/record", "Match.record", cost=costs.AUDIT, document=record_schema)
async def get_record(
    app: App,
    caller: Caller,
    match_id: MatchId,
    as_seat: AsSeat = None,
    whole_truth: WholeTruth = False,
) -> object:
    """Download the signed record that `fairtable verify` checks

    Until the match is over, it holds only what the caller may see.
    """
    record = await exporting.export_record(
        app, caller, match_id, as_seat=as_seat, whole_truth=whole_truth
    )
    return Download(f"{match_id}.json", record)


@get("/matches/{matchId}/referee-looks", "Match.refereeLooks")
async def list_referee_looks(
    app: App,
    caller: Caller,
    match_id: MatchId,
    after: After = None,
    first: First = DEFAULT_PAGE_SIZE,
) -> object:
    """List the times that a referee saw secrets before the end, oldest first"""
    return await looking.referee_looks(await reading.match(app, caller, match_id), after, first)


@get("/matches/{matchId}/disputes", "Match.disputes")
async def list_match_disputes(app: App, caller: Caller, match_id: MatchId) -> object:
    """List the match's disputes, oldest first"""
    return await reading_disputes.disputes_of(await reading.match(app, caller, match_id), caller)


@post(
    "/matches/{matchId}/disputes",
    "Mutation.openDispute",
    status=201,
    location=lambda dispute: f"{PREFIX}/disputes/{dispute.id}",
    cost=costs.AUDIT,
)
async def open_dispute(
    app: App, caller: Caller, match_id: MatchId, body: OpenDisputeBody, command_id: CommandId = None
) -> object:
    """Dispute an entry of a match in which you have a seat

    An audit runs, and is attached.
    """
    return await disputing.open_dispute(
        app, caller, match_id=match_id, command_id=command_id, **asdict(body)
    )


@get("/open-disputes", "Query.openDisputes")
async def list_open_disputes(
    app: App, caller: Caller, after: After = None, first: First = DEFAULT_PAGE_SIZE
) -> object:
    """As a referee, list the disputes that await a ruling, oldest first"""
    return await reading_disputes.open_disputes(app, caller, after, first)


@get("/disputes/{disputeId}", "Query.dispute")
async def get_dispute(app: App, caller: Caller, dispute_id: DisputeId) -> object:
    """Get a dispute about a match that you may see"""
    return await reading_disputes.dispute(app, caller, dispute_id)


@post("/disputes/{disputeId}/ruling", "Mutation.resolveDispute")
async def resolve_dispute(
    app: App,
    caller: Caller,
    dispute_id: DisputeId,
    body: ResolveDisputeBody,
    command_id: CommandId = None,
) -> object:
    """As a referee with no seat in the match, rule on a dispute, for good"""
    return await disputing.resolve_dispute(
        app, caller, dispute_id=dispute_id, command_id=command_id, **asdict(body)
    )
