"""Making moves, and following a match as it is played."""

import re
from typing import Annotated

from msgspec.structs import asdict

from domain.match import commands as cmd
from domain.values import Value, doc
from domain.values.errors import Code, Refusal
from service.api.rest.declaring import CommandId, Int, MatchId, get, post
from service.app import App
from service.players.auth.caller import Caller
from service.usecases import following, playing
from service.views.matches import UpdateView

_EVENT_ID = re.compile(r"([0-9]{1,9}):([0-9a-f]{64})")


class PlayBody(Value, frozen=True):
    """A move."""

    move: Annotated[str, doc("The `notation` of one of `legalMoves`.")]
    text: Annotated[str | None, doc("Free text, for a move that takes some.")] = None
    seen_version: Annotated[
        Int | None,
        doc("The version that the player saw. STALE_VERSION if her decision has changed since."),
    ] = None


@post("/matches/{matchId}/moves", "Mutation.play")
async def play(
    app: App, caller: Caller, match_id: MatchId, body: PlayBody, command_id: CommandId = None
) -> object:
    """Make a move for your seat"""
    return await playing.play(app, caller, match_id=match_id, command_id=command_id, **asdict(body))


@post("/matches/{matchId}/resign", "Mutation.resign")
async def resign(
    app: App, caller: Caller, match_id: MatchId, command_id: CommandId = None
) -> object:
    """Give up

    A bot plays the seat on, and it places after all who stay.
    """
    return await playing.submit(app, caller, match_id, cmd.Resign(), command_id)


@post("/matches/{matchId}/return", "Mutation.returnToSeat")
async def return_to_seat(
    app: App, caller: Caller, match_id: MatchId, command_id: CommandId = None
) -> object:
    """Take back a seat that a bot has kept since three missed deadlines"""
    return await playing.submit(app, caller, match_id, cmd.ReturnToSeat(), command_id)


def _event_id(update: UpdateView) -> str:
    return f"{update.entry.version}:{update.entry.hash}"


@get("/matches/{matchId}/events", "Subscription.matchUpdates", event_id=_event_id)
async def follow_match(
    app: App,
    caller: Caller,
    match_id: MatchId,
    after_version: Annotated[
        Int | None, doc("The last version that you have, or 0. Default: from now on.")
    ] = None,
    after_hash: Annotated[str | None, doc("That version's `hash`.")] = None,
    last_event_id: Annotated[
        str | None, doc("The `id` of the last event that you got. It overrides the query.")
    ] = None,
) -> object:
    """Follow a match

    Every entry after the one that you name, once each and in order, then live until the match is
    over. An event's `id` is `<version>:<hash>`. HISTORY_CHANGED means that the log no longer holds
    the entry that you named, as after a restore: drop what you have and start from 0.
    """
    if last_event_id:
        last = _EVENT_ID.fullmatch(last_event_id)
        if last is None:
            raise Refusal(Code.BAD_INPUT, "`Last-Event-ID` is not the `id` of an event. Copy one.")
        after_version, after_hash = int(last[1]), last[2]
    return await following.match_updates(app, caller, match_id, after_version, after_hash)
