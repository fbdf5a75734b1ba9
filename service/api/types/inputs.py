from typing import Annotated

import strawberry

from domain.match.commands import Command
from service.api.declaring import Info, argument, field
from service.usecases import playing

COMMAND_ID = (
    "Chosen by the client, up to 256 characters; a UUID will do. Once a command was accepted, "
    "sending it again with the same id gives the first outcome and changes nothing."
)


@strawberry.input(description="A command that needs nothing but its match.")
class MatchInput:
    match_id: strawberry.ID = field("The match's id.")
    command_id: strawberry.ID | None = field(COMMAND_ID, None)


OnMatch = Annotated[MatchInput, argument("The match.")]


async def submit(info: Info, input: MatchInput, command: Command) -> object:
    return await playing.submit(*info.context, input.match_id, command, input.command_id)
