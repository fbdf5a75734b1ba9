"""Rulings that need no dispute, by a referee or a service with no seat in the match."""

from typing import Annotated

from msgspec.structs import asdict

from domain.match import commands as cmd
from domain.values import doc
from domain.values.errors import Code
from service.api.arguments import Int, MatchInput
from service.api.declaring import field_of, mutation
from service.api.operations.matches import below_match
from service.api.routes import Post
from service.players.auth.caller import Caller, Role
from service.usecases.officials.reading_disputes import ReadingDisputes
from service.usecases.officials.refereeing import Refereeing
from service.views.disputes import RulingView
from service.views.matches import MatchView, UpdateView

_OFFICIALS = (Role.REFEREE, Role.SERVICE)


class RefereeInput(MatchInput, frozen=True, kw_only=True):
    """A ruling on a match."""

    reason: Annotated[str, doc("Why. The match's players and referees can read it at once.")]


class ForfeitSeatInput(RefereeInput, frozen=True, kw_only=True):
    """A ruling against one seat."""

    seat: Annotated[Int, doc("The index of the seat that loses.")]


@mutation(UpdateView, Post("/matches/{matchId}/forfeit"), roles=_OFFICIALS)
async def forfeit_seat(refereeing: Refereeing, caller: Caller, input: ForfeitSeatInput) -> object:
    """For a referee or a service: the seat's player loses, as if she had resigned.

    If only one side is left, it wins at once. Before an arranged match has started, name a seat
    with an `openingStep`: all such seats lose, and the other sides win.
    """
    given = asdict(input)
    return await refereeing.rule(caller, cmd.RefereeForfeit(seat=given.pop("seat")), **given)


@mutation(UpdateView, Post("/matches/{matchId}/abandon"), roles=_OFFICIALS)
async def abandon_match(refereeing: Refereeing, caller: Caller, input: RefereeInput) -> object:
    """For a referee or a service: ends a waiting or running match without a result."""
    return await refereeing.rule(caller, cmd.RefereeAbandon(), **asdict(input))


@mutation(MatchView, Post("/matches/{matchId}/void"), roles=_OFFICIALS)
async def void_result(refereeing: Refereeing, caller: Caller, input: RefereeInput) -> object:
    """For a referee or a service: strikes out a match's result, for good.

    The ratings become what they would be had it never been played. A running match plays on.
    """
    return await refereeing.void_result(caller, **asdict(input))


_NOT_VOIDED = (Code.NOT_FOUND, "That match's result has not been voided.")


@field_of("Match", RulingView | None, below_match("/voiding", "getVoiding", if_null=_NOT_VOIDED))
async def voiding(reading: ReadingDisputes, caller: Caller, root: MatchView) -> object:
    """The ruling that struck out the result, with or without a dispute.

    If there is none, GraphQL gives null and REST gives NOT_FOUND.
    """
    return await reading.voiding_of(root, caller)
