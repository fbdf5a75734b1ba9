"""Looking at a match, now or at an earlier version."""

from typing import Annotated

from domain.values import doc
from domain.values.errors import Code, Refusal
from service.api.rest.declaring import After, AsSeat, First, Int, MatchId, WholeTruth, get
from service.app import App
from service.limits.inputs import DEFAULT_PAGE_SIZE
from service.players.auth.caller import Caller
from service.usecases import reading, rematching

Version = Annotated[Int | None, doc("From 1. The default is the latest.")]


@get("/matches/{matchId}", "Query.match")
async def get_match(
    app: App,
    caller: Caller,
    match_id: MatchId,
    version: Version = None,
    as_seat: AsSeat = None,
    whole_truth: WholeTruth = False,
) -> object:
    """Get a match as the caller may see it"""
    return await reading.match(
        app, caller, match_id, version, as_seat=as_seat, whole_truth=whole_truth
    )


@get("/matches/{matchId}/entries", "Match.entries")
async def list_entries(
    app: App,
    caller: Caller,
    match_id: MatchId,
    after: After = None,
    first: First = DEFAULT_PAGE_SIZE,
    version: Version = None,
    as_seat: AsSeat = None,
    whole_truth: WholeTruth = False,
) -> object:
    """List the match's log as the caller may see it

    Oldest first, up to `version`. An entry's cursor is its version.
    """
    match = await reading.match(
        app, caller, match_id, version, as_seat=as_seat, whole_truth=whole_truth
    )
    return await match.entries(after, first)


@get("/matches/{matchId}/edition", "Match.edition")
async def get_edition(app: App, caller: Caller, match_id: MatchId) -> object:
    """Get the board and cards that the match is played with

    They never change, so keep them under the match's `editionHash`.
    """
    return (await reading.match(app, caller, match_id)).edition


@get("/matches/{matchId}/seed", "Match.seed")
async def get_seed(app: App, caller: Caller, match_id: MatchId) -> object:
    """Get the seed, in hex

    WRONG_STATUS until the match is over.
    """
    seed = await reading.revealed_seed(await reading.match(app, caller, match_id))
    if seed is None:
        raise Refusal(Code.WRONG_STATUS, "The seed is secret until the match is over. Ask then.")
    return seed


@get("/matches/{matchId}/rematch", "Match.rematch")
async def get_rematch(app: App, caller: Caller, match_id: MatchId) -> object:
    """Get the match that repeats this one

    NOT_FOUND until a player has asked for it, or if you may not see it.
    """
    rematch = await rematching.rematch_of(await reading.match(app, caller, match_id))
    if rematch is None:
        raise Refusal(
            Code.NOT_FOUND, "There is no rematch for you to see. A player can ask for one."
        )
    return rematch
