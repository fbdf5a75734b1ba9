"""The types of what clients send, and the arguments that many operations share."""

from typing import Annotated

import msgspec

from domain.values import Value, doc
from domain.values.shown import Id, Json

# GraphQL's range, so that a use case gets the same numbers from both APIs.
Int = Annotated[int, msgspec.Meta(ge=-(2**31), le=2**31 - 1)]

MatchId = Annotated[Id, doc("The match's id.")]
PlayerId = Annotated[Id, doc("The player's id.")]
GameId = Annotated[Id, doc("The id of one of `games`.")]
Options = Annotated[
    Json,
    doc(
        "An object that fits the game's `optionsSchema`, the edition and the seats. An option that "
        "is left out has its default."
    ),
]
After = Annotated[str | None, doc("The `endCursor` of the page before.")]
First = Annotated[Int, doc("The most items to return.")]
CommandId = Annotated[
    Id | None,
    doc(
        "The command's id, chosen by the client: up to 256 characters, and a UUID will do. Once a "
        "command was accepted, sending it again with the same id gives the first outcome and "
        "changes nothing."
    ),
]


class Input(Value, frozen=True, kw_only=True):
    """The base of input objects. A subclass's docstring is its description."""


class Filter(Input, frozen=True, kw_only=True):
    """The base of optional inputs whose fields REST takes in the query."""


class MatchInput(Input, frozen=True, kw_only=True):
    """A command that needs nothing but its match."""

    match_id: MatchId
    command_id: CommandId = None
