"""Checking a match, and settling a dispute about it."""

from typing import Annotated

from msgspec.structs import asdict

from domain.audit import Audit
from domain.record import Verdict
from domain.record.annexes import LateMove
from domain.record.schema import record_schema
from domain.values import doc
from domain.values.errors import Code
from domain.values.shown import Id
from service.api.arguments import After, CommandId, First, Input, Int, MatchId, MatchInput
from service.api.declaring import field_of, mutation, query
from service.api.operations.matches import below_match
from service.api.routes import Download, Get, Post
from service.limits import costs
from service.limits.pages import DEFAULT_PAGE_SIZE, Page
from service.matches.late_moves import LateMoves
from service.players.auth.caller import Caller, Role
from service.usecases.officials.disputing import Disputing
from service.usecases.officials.looking import Looking
from service.usecases.officials.reading_disputes import ReadingDisputes
from service.usecases.proof.auditing import Auditing
from service.usecases.proof.exporting import Exporting
from service.usecases.proof.reporting import Reporting
from service.views.disputes import DisputeView, LookView
from service.views.matches import MatchView

_DisputeId = Annotated[Id, doc("The dispute's id.")]
_WHO_READS = "The match's players and referees can read it at once."
_RECORD_FILE = Download(record_schema, lambda match: f"{match.match_id}.json")
_MATCH_REPORT = Download(None, lambda match: f"report-{match.match_id}.html", "text/html")
_PLAYER_REPORT = Download(None, lambda _: "report.html", "text/html")
_NOT_OVER = (Code.WRONG_STATUS, "This match is not over. Ask for its report then.")


class OpenDisputeInput(MatchInput, frozen=True, kw_only=True):
    """A complaint about one entry of a match."""

    version: Annotated[Int, doc("The entry that is disputed.")]
    reason: Annotated[str, doc(f"What is wrong. {_WHO_READS}")]
    receipt: Annotated[
        str | None, doc("The player's latest receipt, which this and every later audit checks.")
    ] = None


class ResolveDisputeInput(Input, frozen=True, kw_only=True):
    """A ruling."""

    dispute_id: _DisputeId
    verdict: Annotated[Verdict, doc("VOIDED strikes out the match's result.")]
    reason: Annotated[str, doc(f"Why. {_WHO_READS}")]
    command_id: CommandId = None


@field_of("Match", Audit | None, below_match("/audit", "auditMatch"), cost=costs.AUDIT)
async def audit(auditing: Auditing, root: MatchView) -> object:
    """Replays the stored log from its first entry, and checks it.

    In GraphQL it is null, with an error, if it couldn't run.
    """
    return await auditing.audit_for(root)


@field_of(
    "Match",
    str | None,
    below_match("/record", "getRecord", without=("version",), download=_RECORD_FILE),
    cost=costs.AUDIT,
)
async def record(exporting: Exporting, caller: Caller, root: MatchView) -> object:
    """The signed JSON document that `fairtable verify` checks, up to the latest version.

    Until the match is over, it holds only what this view may see. In GraphQL it is null, with an
    error, if it couldn't be written.
    """
    return (await exporting.record_of(root, caller)).decode()


@field_of(
    "Match",
    str | None,
    below_match("/report", "getReport", download=_MATCH_REPORT, if_null=_NOT_OVER),
    cost=costs.AUDIT.times(2),
)
async def report(reporting: Reporting, caller: Caller, root: MatchView) -> object:
    """One self-contained HTML page that a parent can read, once the match is over.

    It has the verdict, the result, the luck, a timeline and what is proven. Until the end, GraphQL
    gives null and REST gives WRONG_STATUS.
    """
    return await reporting.on_match(root, caller)


@query(
    str,
    Get("/players/{playerId=id}/report", "getPlayerReport", download=_PLAYER_REPORT),
    cost=costs.AUDIT.times(2),
)
async def player_report(
    reporting: Reporting, caller: Caller, id: Annotated[Id, doc("The player's id.")]
) -> object:
    """One self-contained HTML page on a player's luck and results, for her, referees and services.

    It covers all her finished matches, or says that it has only the latest if checking them takes
    over 20 s. A referee who is limited to groups gets only theirs.
    """
    return await reporting.on_player(caller, id)


@field_of("Match", Page[LookView], below_match("/referee-looks", "listRefereeLooks"))
async def referee_looks(
    looking: Looking, root: MatchView, after: After = None, first: First = DEFAULT_PAGE_SIZE
) -> object:
    """Every time so far that a referee saw secrets before the end, oldest first."""
    return await looking.looks_at(root, after, first)


@field_of("Match", list[LateMove], below_match("/late-moves", "listLateMoves"))
async def late_moves(kept: LateMoves, root: MatchView) -> object:
    """Every move so far that came after its clock had run out: one for each timeout, at most."""
    return await kept.of(root.match_id)


@field_of("Match", list[DisputeView], below_match("/disputes", "listMatchDisputes"))
async def disputes(reading: ReadingDisputes, caller: Caller, root: MatchView) -> object:
    """Every dispute about the match so far, oldest first."""
    return await reading.disputes_of(root, caller)


@field_of("Match", bool)
def voided(reading: ReadingDisputes, root: MatchView) -> object:
    """Whether a referee or a service has struck out the result by now."""
    return reading.voided(root)


@mutation(
    DisputeView,
    Post("/matches/{matchId}/disputes", status=201, location=lambda one: f"/disputes/{one.id}"),
    cost=costs.AUDIT,
)
async def open_dispute(disputing: Disputing, caller: Caller, input: OpenDisputeInput) -> object:
    """Disputes an entry of a match in which the caller has a seat.

    An audit runs, and is attached. She can do so from the start on, 5 times a match.
    """
    return await disputing.open(caller, **asdict(input))


@query(Page[DisputeView], Get("/open-disputes", "listOpenDisputes"), roles=(Role.REFEREE,))
async def open_disputes(
    reading: ReadingDisputes, caller: Caller, after: After = None, first: First = DEFAULT_PAGE_SIZE
) -> object:
    """For referees: the disputes that await a ruling, oldest first."""
    return await reading.open_disputes(caller, after, first)


@query(MatchView, Get("/matches/{matchId}/case-file", "getCaseFile"), cost=costs.LOOK_UP)
async def case_file(reading: ReadingDisputes, caller: Caller, match_id: MatchId) -> object:
    """A match as it is now, for a dispute, even if `match` can't read its opening.

    Such a match is `damaged`. Its seats and status then come from the index, it has no table, and
    its `edition` is the standard one.
    """
    return await reading.case_file(caller, match_id)


@query(DisputeView | None, Get("/disputes/{disputeId=id}", "getDispute"))
async def dispute(reading: ReadingDisputes, caller: Caller, id: _DisputeId) -> object:
    """A dispute, for whoever may see its match."""
    return await reading.dispute(caller, id)


@mutation(DisputeView, Post("/disputes/{disputeId}/ruling"), roles=(Role.REFEREE,))
async def resolve_dispute(
    disputing: Disputing, caller: Caller, input: ResolveDisputeInput
) -> object:
    """For a referee with no seat in the match: rules on a dispute, for good."""
    return await disputing.resolve(caller, **asdict(input))
