from typing import Annotated

import strawberry

from domain.match import commands as cmd
from service.api.declaring import Info, argument, field, root_field
from service.api.types.inputs import MatchInput, OnMatch, submit
from service.api.types.matches import MatchUpdate
from service.usecases import playing


@strawberry.input(description="A move.")
class PlayInput(MatchInput):
    move: str = field("The `notation` of one of `legalMoves`.")
    text: str | None = field("Free text, for a move that takes some.", None)
    seen_version: int | None = field(
        "The version that the player was looking at. The move gets STALE_VERSION unless her seat "
        "has faced this same decision since then. Other seats' simultaneous moves don't count.",
        None,
    )


@strawberry.type
class Mutation:
    @root_field(MatchUpdate, "Makes a move for the caller's seat.")
    async def play(self, info: Info, input: Annotated[PlayInput, argument("The move.")]) -> object:
        return await playing.play(*info.context, **vars(input))

    @root_field(MatchUpdate, "Gives up. A bot plays the seat on, and it places after all who stay.")
    async def resign(self, info: Info, input: OnMatch) -> object:
        return await submit(info, input, cmd.Resign())

    @root_field(MatchUpdate, "Takes back a seat that a bot has kept since three missed deadlines.")
    async def return_to_seat(self, info: Info, input: OnMatch) -> object:
        return await submit(info, input, cmd.ReturnToSeat())
