"""Opening a match and filling its seats. It starts when its last seat is taken."""

from typing import Annotated

from msgspec.structs import asdict

from domain.match import commands as cmd
from domain.match.commands import Visibility
from domain.values import Value, doc
from service.api.rest.declaring import PREFIX, CommandId, Int, MatchId, get, post
from service.app import App
from service.limits import costs
from service.players.auth.caller import Caller
from service.usecases import opening, rematching
from service.usecases.playing import submit
from service.views.matches import UpdateView

InviteCode = Annotated[str, doc("The invite code, in any case, with or without dashes.")]
CharacterKey = Annotated[
    str | None, doc("The `key` of one of the game's characters. Default: the first free one.")
]
_ENTROPY = doc("Any text. It is mixed into the match's randomness.")


class CreateMatchBody(Value, frozen=True):
    """The game and its options."""

    game: Annotated[str, doc("The id of a game.")]
    seats: Annotated[Int, doc("The number of seats.")]
    visibility: Annotated[Visibility, doc("Who may find, join and watch it.")] = Visibility.PRIVATE
    character: CharacterKey = None
    await_entropy: Annotated[bool, doc("Start only once every person added entropy.")] = False
    edition: Annotated[str | None, doc("The `key` of an edition. Default: standard.")] = None
    clock_seconds: Annotated[Int | None, doc("The time for each decision, up to 14 days.")] = None
    first_seat: Annotated[Int | None, doc("The seat that starts. By default it is drawn.")] = None


class JoinMatchBody(Value, frozen=True):
    """What a player brings to her seat."""

    character: CharacterKey = None
    entropy: Annotated[str | None, _ENTROPY] = None


class AddEntropyBody(Value, frozen=True):
    """Entropy for a match that has not started."""

    entropy: Annotated[str, _ENTROPY]


class SeatBody(Value, frozen=True):
    """One seat of the match."""

    seat: Annotated[Int, doc("The seat's index.")]


def _path_of_match(update: UpdateView) -> str:
    return f"{PREFIX}/matches/{update.match.match_id}"


@post("/matches", "Mutation.createMatch", status=201, location=_path_of_match)
async def create_match(
    app: App, caller: Caller, body: CreateMatchBody, command_id: CommandId = None
) -> object:
    """Open a match

    The caller is its host, in seat 0.
    """
    return await opening.create_match(app, caller, cmd.CreateMatch(**asdict(body)), command_id)


@get("/invitations/{code}", "Query.invitation", needs_token=False, cost=costs.INVITE_TRY)
async def get_invitation(app: App, caller: Caller, code: InviteCode) -> object:
    """Look at the match behind an invite code"""
    return await opening.invitation(app, caller, code)


@post("/invitations/{code}/join", "Mutation.joinMatch", cost=costs.COMMAND.plus(costs.INVITE_TRY))
async def accept_invitation(
    app: App, caller: Caller, code: InviteCode, body: JoinMatchBody, command_id: CommandId = None
) -> object:
    """Take the first free seat, by invite code"""
    return await opening.join_match(
        app, caller, match_id=None, invite_code=code, command_id=command_id, **asdict(body)
    )


@post("/matches/{matchId}/join", "Mutation.joinMatch")
async def join_match(
    app: App, caller: Caller, match_id: MatchId, body: JoinMatchBody, command_id: CommandId = None
) -> object:
    """Take the first free seat of a public match, or your own in a rematch"""
    return await opening.join_match(
        app, caller, match_id=match_id, invite_code=None, command_id=command_id, **asdict(body)
    )


@post("/matches/{matchId}/entropy", "Mutation.addEntropy")
async def add_entropy(
    app: App, caller: Caller, match_id: MatchId, body: AddEntropyBody, command_id: CommandId = None
) -> object:
    """Stir the match's randomness

    For a player who sat down before she saw `seedCommitment`, as the host does. Once, before the
    start.
    """
    return await opening.add_entropy(app, caller, match_id, body.entropy, command_id)


@post("/matches/{matchId}/bots", "Mutation.addBot")
async def add_bot(
    app: App, caller: Caller, match_id: MatchId, command_id: CommandId = None
) -> object:
    """As the host, seat a bot in the first free seat"""
    return await submit(app, caller, match_id, cmd.AddBot(), command_id)


@post("/matches/{matchId}/leave", "Mutation.leaveMatch")
async def leave_match(
    app: App, caller: Caller, match_id: MatchId, command_id: CommandId = None
) -> object:
    """Free your seat before the start

    If the host leaves, the next person hosts.
    """
    return await submit(app, caller, match_id, cmd.LeaveMatch(), command_id)


@post("/matches/{matchId}/cancel", "Mutation.cancelMatch")
async def cancel_match(
    app: App, caller: Caller, match_id: MatchId, command_id: CommandId = None
) -> object:
    """As the host, abandon the match before the start"""
    return await submit(app, caller, match_id, cmd.CancelMatch(), command_id)


@post("/matches/{matchId}/remove-player", "Mutation.removePlayer")
async def remove_player(
    app: App, caller: Caller, match_id: MatchId, body: SeatBody, command_id: CommandId = None
) -> object:
    """As the host, free a seat before the start

    Its player can't come back.
    """
    return await submit(app, caller, match_id, cmd.RemovePlayer(body.seat), command_id)


@post("/matches/{matchId}/first-seat", "Mutation.nameFirstSeat")
async def name_first_seat(
    app: App, caller: Caller, match_id: MatchId, body: SeatBody, command_id: CommandId = None
) -> object:
    """As the host, name the seat that starts"""
    return await submit(app, caller, match_id, cmd.NameFirstSeat(body.seat), command_id)


@post("/matches/{matchId}/rematch", "Mutation.rematch")
async def rematch(
    app: App, caller: Caller, match_id: MatchId, command_id: CommandId = None
) -> object:
    """Take your seat in the one rematch of a match that is over

    It has the same game, edition, options and seats, and a fresh seed. It starts once all its
    players have asked.
    """
    return await rematching.rematch(app, caller, match_id, command_id)
