"""Quick match: the server seats players who want the same kind of match and are alike in skill."""

from typing import Annotated

from domain.match.commands import BotLevel
from domain.values import doc
from domain.values.shown import Id
from service.api.arguments import CommandId, GameId, Int, Options
from service.api.declaring import mutation, query, subscription
from service.api.operations.timing import TimedInput
from service.api.routes import Delete, Get, Post
from service.limits.costs import Cost
from service.players.auth.caller import Caller
from service.usecases.quick_match.seeking import Seeking
from service.views.seeks import SeekView

_SeekId = Annotated[Id, doc("The seek's id.")]
_READS_HER_SEEKS = Cost(points=2000)


class SeekMatchInput(TimedInput, frozen=True, kw_only=True):
    """The kind of match that is sought."""

    game: GameId
    seats: Annotated[Int, doc("The number of seats.")]
    options: Options = None
    signed: Annotated[bool, doc("Seek a signed match, in which every player signs.")] = False
    bots_after_seconds: Annotated[
        Int | None, doc("After this long, bots take the empty seats. Default: never.")
    ] = None
    bot_level: Annotated[
        BotLevel, doc("How well those bots play. Seekers who sit together get the easiest.")
    ] = BotLevel.STRONG
    resumes: Annotated[
        Id | None, doc("Her seek whose match a rival never opened. She keeps its place.")
    ] = None
    command_id: CommandId = None


@mutation(SeekView, Post("/me/seeks", status=201), cost=_READS_HER_SEEKS)
async def seek_match(seeking: Seeking, caller: Caller, input: SeekMatchInput) -> object:
    """Asks to be seated with others who seek the same game, seats, timing and options.

    It replaces her open seek for the same kind of match. With a clock or a bank of under an hour it
    replaces any other such seek too, and she is paired only while she follows `seekUpdates` or
    reads `mySeeks` every few seconds.
    """
    return await seeking.seek_match(caller, **input.to_terms())


@mutation(SeekView, Delete("/me/seeks/{seekId=id}"))
async def cancel_seek(seeking: Seeking, caller: Caller, id: _SeekId) -> object:
    """Ends one of the caller's seeks.

    If it was met just before, the result is MET and has her `matchId`. Otherwise it never will be.
    """
    return await seeking.cancel_seek(caller, id)


@query(list[SeekView], Get("/me/seeks", "listMySeeks"), cost=_READS_HER_SEEKS)
async def my_seeks(seeking: Seeking, caller: Caller) -> object:
    """The caller's open seeks, and the last few that were met within a day, the newest first."""
    return await seeking.my_seeks(caller)


@subscription(SeekView, Get("/me/seeks/{seekId=id}/events", "followSeek"))
async def seek_updates(seeking: Seeking, caller: Caller, id: _SeekId) -> object:
    """Follows one of the caller's seeks.

    It gives the seek at once, and again when it is met, cancelled or expired. Then it ends.
    """
    return await seeking.seek_updates(caller, id)
