from typing import Annotated

import strawberry

from domain.match import commands as cmd
from domain.match.commands import Visibility
from service.api.declaring import Info, argument, field, root_field
from service.api.types.inputs import COMMAND_ID, MatchInput, OnMatch, submit
from service.api.types.matches import MatchUpdate
from service.usecases import opening

_CHARACTER = "The `key` of one of the game's characters. The default is the first free one."
_ENTROPY = (
    "Up to 256 characters on one line. It is mixed into the match's randomness, so that the server "
    "alone can't fix it."
)


@strawberry.input(description="The match to open.")
class CreateMatchInput:
    game: strawberry.ID = field("The id of one of `games`.")
    seats: int = field("The number of seats.")
    visibility: Visibility = field("Who may find, join and watch it.", Visibility.PRIVATE)
    character: str | None = field(_CHARACTER, None)
    await_entropy: bool = field("Start only once every person, the host too, added entropy.", False)
    edition: str | None = field("The `key` of one of the game's editions. Default: standard.", None)
    clock_seconds: int | None = field("The time for each decision, from 1 s to 14 days.", None)
    first_seat: int | None = field("The seat that starts. By default it is drawn.", None)
    command_id: strawberry.ID | None = field(COMMAND_ID, None)


@strawberry.input(description="Give `inviteCode`, or `matchId` for a public match.")
class JoinMatchInput:
    match_id: strawberry.ID | None = field("The id of a public match.", None)
    invite_code: str | None = field("In any case, with or without dashes.", None)
    character: str | None = field(_CHARACTER, None)
    entropy: str | None = field(_ENTROPY, None)
    command_id: strawberry.ID | None = field(COMMAND_ID, None)


@strawberry.input(description="Entropy for a match that has not started.")
class AddEntropyInput(MatchInput):
    entropy: str = field(_ENTROPY)


@strawberry.input(description="The match that gets a bot.")
class AddBotInput(MatchInput):
    pass


@strawberry.input(description="A command about one seat of a match.")
class SeatInput(MatchInput):
    seat: int = field("The seat's index.")


OnSeat = Annotated[SeatInput, argument("The match and the seat.")]


@strawberry.type
class Mutation:
    @root_field(
        MatchUpdate,
        "Opens a match. The caller is its host, in seat 0. It starts when its last seat is taken.",
    )
    async def create_match(
        self, info: Info, input: Annotated[CreateMatchInput, argument("The game and its options.")]
    ) -> object:
        command = cmd.CreateMatch(
            game=input.game,
            seats=input.seats,
            visibility=input.visibility,
            character=input.character,
            await_entropy=input.await_entropy,
            edition=input.edition,
            clock_seconds=input.clock_seconds,
            first_seat=input.first_seat,
        )
        return await opening.create_match(*info.context, command, input.command_id)

    @root_field(MatchUpdate, "Takes the first free seat.")
    async def join_match(
        self, info: Info, input: Annotated[JoinMatchInput, argument("The match to join.")]
    ) -> object:
        return await opening.join_match(*info.context, **vars(input))

    @root_field(
        MatchUpdate,
        "For a player who sat down before she saw `seedCommitment`, as the host does. Once, before "
        "the start.",
    )
    async def add_entropy(
        self, info: Info, input: Annotated[AddEntropyInput, argument("The match and the entropy.")]
    ) -> object:
        return await opening.add_entropy(*info.context, **vars(input))

    @root_field(MatchUpdate, "The host seats a bot in the first free seat.")
    async def add_bot(
        self, info: Info, input: Annotated[AddBotInput, argument("The match.")]
    ) -> object:
        return await submit(info, input, cmd.AddBot())

    @root_field(MatchUpdate, "Frees the caller's seat before the start. The next person hosts.")
    async def leave_match(self, info: Info, input: OnMatch) -> object:
        return await submit(info, input, cmd.LeaveMatch())

    @root_field(MatchUpdate, "The host abandons the match before the start.")
    async def cancel_match(self, info: Info, input: OnMatch) -> object:
        return await submit(info, input, cmd.CancelMatch())

    @root_field(MatchUpdate, "The host frees a seat before the start. Its player can't come back.")
    async def remove_player(self, info: Info, input: OnSeat) -> object:
        return await submit(info, input, cmd.RemovePlayer(input.seat))

    @root_field(MatchUpdate, "The host names the seat that starts.")
    async def name_first_seat(self, info: Info, input: OnSeat) -> object:
        return await submit(info, input, cmd.NameFirstSeat(input.seat))
