"""Making moves, and following a match as it is played."""

import re
from typing import Annotated

from msgspec import UNSET
from msgspec.structs import asdict

from domain.match import commands as cmd
from domain.values import doc
from domain.values.errors import Code, Refusal
from service.api.arguments import Int, MatchId, MatchInput
from service.api.declaring import mutation, subscription
from service.api.operations.signing import SeatProof
from service.api.routes import Get, Post, Resuming
from service.players.auth.caller import Caller
from service.usecases.following import Following
from service.usecases.playing import Playing
from service.views.matches import UpdateView

_EVENT_ID = re.compile(r"([0-9]{1,9}):([0-9a-f]{64})")


class PlayInput(MatchInput, frozen=True, kw_only=True):
    """A move."""

    move: Annotated[
        str, doc("The `notation` of one of `legalMoves` or `optionalMoves`, or an open move.")
    ]
    text: Annotated[str | None, doc("Free text, for a move that takes some.")] = None
    seen_version: Annotated[
        Int | None,
        doc(
            "The version that the player was looking at. The move gets STALE_VERSION unless her "
            "seat has faced this same decision since then. Other seats' simultaneous moves don't "
            "count."
        ),
    ] = None


@mutation(UpdateView, Post("/matches/{matchId}/moves"))
async def play(
    playing: Playing,
    caller: Caller,
    input: PlayInput,
    proof: Annotated[SeatProof | None, doc("Required if her seat `signs`.")] = None,
) -> object:
    """Makes a move for the caller's seat."""
    return await playing.play(caller, **asdict(input), proof=proof.to_log() if proof else None)


@mutation(UpdateView, Post("/matches/{matchId}/resign"))
async def resign(
    playing: Playing,
    caller: Caller,
    input: MatchInput,
    proof: Annotated[
        SeatProof | None,
        doc("For a seat that `signs`. Without it, the resignation is the server's word."),
    ] = None,
) -> object:
    """Gives up.

    A bot plays the seat on, and it places after all who stay.
    """
    command = cmd.Resign(proof.to_log() if proof else UNSET)
    return await playing.submit(caller, input.match_id, command, input.command_id)


@mutation(UpdateView, Post("/matches/{matchId}/return"))
async def return_to_seat(playing: Playing, caller: Caller, input: MatchInput) -> object:
    """Takes back a seat that a bot has kept since three missed deadlines."""
    return await playing.submit(caller, input.match_id, cmd.ReturnToSeat(), input.command_id)


def _event_id(update: UpdateView) -> str:
    return f"{update.entry.version}:{update.entry.hash}"


def _after_event(event_id: str) -> dict[str, object]:
    last = _EVENT_ID.fullmatch(event_id)
    if last is None:
        raise Refusal(Code.BAD_INPUT, "`Last-Event-ID` is not the `id` of an event. Copy one.")
    return {"after_version": int(last[1]), "after_hash": last[2]}


@subscription(
    UpdateView,
    Get("/matches/{matchId}/events", "followMatch", resuming=Resuming(_event_id, _after_event)),
)
async def match_updates(
    following: Following,
    caller: Caller,
    match_id: MatchId,
    after_version: Annotated[
        Int | None, doc("The last version that you have, or 0. Default: from now on.")
    ] = None,
    after_hash: Annotated[str | None, doc("That version's `hash`.")] = None,
) -> object:
    """Follows a match.

    It gives every entry after `afterVersion`, once each and in order, and then goes on live until
    the match is over. A match that is over already gives nothing without `afterVersion`.
    HISTORY_CHANGED means that the log no longer holds the entry that you named, as after a restore:
    drop what you have and start from 0. In REST, an event's `id` is `<version>:<hash>`.
    """
    return await following.match_updates(caller, match_id, after_version, after_hash)
