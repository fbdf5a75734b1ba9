"""Opening a match and filling its seats. It starts when its last seat is taken."""

from typing import Annotated

from msgspec import UNSET
from msgspec.structs import asdict

from domain.match import commands as cmd
from domain.match.commands import BotLevel, Visibility
from domain.values import doc
from domain.values.shown import Id
from service.api.arguments import CommandId, GameId, Input, Int, MatchInput, Options
from service.api.declaring import mutation, query
from service.api.operations.timing import TimedInput
from service.api.routes import Get, Post
from service.limits import costs
from service.players.auth.caller import Caller
from service.usecases.playing import Playing
from service.usecases.seating.opening import Opening
from service.usecases.seating.rematching import Rematching
from service.usecases.seating.unseating import Unseating
from service.views.matches import InvitationView, UpdateView

_CharacterKey = Annotated[
    str | None,
    doc("The `key` of one of the game's characters. The default is the first free one."),
]
_WantedSeat = Annotated[Int | None, doc("The seat to take. The default is the first free one.")]
_Signs = Annotated[
    bool,
    doc("Whether her client will commit and sign. It is ignored unless the match is `signed`."),
]
_INVITE_CODE = doc("The invite code, in any case, with or without dashes.")
_ENTROPY = doc(
    "Up to 256 characters on one line. It is mixed into the match's randomness, so that the server "
    "alone can't fix it."
)


class CreateMatchInput(TimedInput, frozen=True, kw_only=True):
    """The match to open."""

    game: GameId
    seats: Annotated[Int, doc("The number of seats.")]
    visibility: Annotated[Visibility, doc("Who may find, join and watch it.")] = Visibility.PRIVATE
    character: _CharacterKey = None
    await_entropy: Annotated[
        bool, doc("Start only once every person, the host too, has added entropy.")
    ] = False
    edition: Annotated[
        str | None, doc("The `key` of one of the game's editions. Default: standard.")
    ] = None
    first_seat: Annotated[Int | None, doc("The seat that starts. By default it is drawn.")] = None
    options: Options = None
    signed: Annotated[
        bool,
        doc(
            "Let players sign their moves, and draw from their shares. The host signs, so her "
            "client must `commitSeat` and `addShare`."
        ),
    ] = False
    rated: Annotated[
        bool | None,
        doc("Whether the result counts for ratings. By default only a public one does."),
    ] = None
    command_id: CommandId = None


class JoinMatchInput(Input, frozen=True, kw_only=True):
    """The match to join, by its invite code or its id, and what the player brings to her seat."""

    match_id: Annotated[Id | None, doc("The id of a public match, or of her rematch.")] = None
    invite_code: Annotated[str | None, _INVITE_CODE] = None
    character: _CharacterKey = None
    seat: _WantedSeat = None
    entropy: Annotated[str | None, _ENTROPY] = None
    signs: _Signs = False
    command_id: CommandId = None


class AddEntropyInput(MatchInput, frozen=True, kw_only=True):
    """Entropy for a match that has not started."""

    entropy: Annotated[str, _ENTROPY]


class AddBotInput(MatchInput, frozen=True, kw_only=True):
    """The match that gets a bot."""

    seat: _WantedSeat = None
    level: Annotated[BotLevel, doc("How well it plays.")] = BotLevel.STRONG


class SeatInput(MatchInput, frozen=True, kw_only=True):
    """A command about one seat of a match."""

    seat: Annotated[Int, doc("The seat's index.")]


def path_of_match(update: UpdateView) -> str:
    return f"/matches/{update.match.match_id}"


@mutation(UpdateView, Post("/matches", status=201, location=path_of_match))
async def create_match(opening: Opening, caller: Caller, input: CreateMatchInput) -> object:
    """Opens a match.

    The caller is its host, in seat 0. It starts when its last seat is taken.
    """
    terms = input.to_terms()
    terms["signed"] = input.signed or UNSET
    apart = {name: terms.pop(name) for name in ("command_id", "options", "rated")}
    return await opening.create_match(caller, cmd.CreateMatch(**terms), **apart)


@query(
    InvitationView | None,
    Get("/invitations/{code}", "getInvitation"),
    needs_token=False,
    cost=costs.INVITE_TRY,
)
async def invitation(
    opening: Opening, caller: Caller, code: Annotated[str, _INVITE_CODE]
) -> object:
    """The match behind an invite code.

    It needs no token.
    """
    return await opening.invitation(caller, code)


@mutation(
    UpdateView,
    Post(
        "/invitations/{code=invite_code}/join",
        "acceptInvitation",
        summary="Takes a free seat, by invite code.",
        without=("match_id",),
    ),
    Post("/matches/{matchId}/join", without=("invite_code",)),
    surcharges={"invite_code": costs.INVITE_TRY},
)
async def join_match(opening: Opening, caller: Caller, input: JoinMatchInput) -> object:
    """Takes a free seat, or the caller's own in a rematch."""
    return await opening.join_match(caller, **asdict(input))


@mutation(UpdateView, Post("/matches/{matchId}/entropy"))
async def add_entropy(opening: Opening, caller: Caller, input: AddEntropyInput) -> object:
    """Stirs the match's randomness.

    It is for a player who sat down before she saw `seedCommitment`, as the host does. She can do it
    once, before the start.
    """
    return await opening.add_entropy(caller, **asdict(input))


@mutation(UpdateView, Post("/matches/{matchId}/bots"))
async def add_bot(playing: Playing, caller: Caller, input: AddBotInput) -> object:
    """For the host: seats a bot in a free seat."""
    command = cmd.AddBot(UNSET if input.seat is None else input.seat, input.level.logged)
    return await playing.submit(caller, input.match_id, command, input.command_id)


@mutation(UpdateView, Post("/matches/{matchId}/start"))
async def start_match(playing: Playing, caller: Caller, input: MatchInput) -> object:
    """For the host: starts with those who are seated, if the game takes that many.

    The empty and the kept seats are removed, and the others are numbered anew. A signed match then
    goes on to its opening steps.
    """
    return await playing.submit(caller, input.match_id, cmd.StartMatch(), input.command_id)


@mutation(UpdateView, Post("/matches/{matchId}/leave"))
async def leave_match(playing: Playing, caller: Caller, input: MatchInput) -> object:
    """Frees the caller's seat before the start.

    If the host leaves, the next person hosts.
    """
    return await playing.submit(caller, input.match_id, cmd.LeaveMatch(), input.command_id)


@mutation(UpdateView, Post("/matches/{matchId}/cancel"))
async def cancel_match(playing: Playing, caller: Caller, input: MatchInput) -> object:
    """For the host: abandons the match before the start."""
    return await playing.submit(caller, input.match_id, cmd.CancelMatch(), input.command_id)


@mutation(UpdateView, Post("/matches/{matchId}/remove-player"))
async def remove_player(
    unseating: Unseating, playing: Playing, caller: Caller, input: SeatInput
) -> object:
    """For the host: frees a seat before the start.

    Its player can't come back. If a person sat there, a private match gets a new `inviteCode`.
    """
    host = caller.require_player()
    moment = await unseating.remove(host, input.match_id, input.seat, input.command_id)
    return playing.update_for(host, moment)


@mutation(UpdateView, Post("/matches/{matchId}/first-seat"))
async def name_first_seat(playing: Playing, caller: Caller, input: SeatInput) -> object:
    """For the host: names the seat that starts."""
    command = cmd.NameFirstSeat(input.seat)
    return await playing.submit(caller, input.match_id, command, input.command_id)


@mutation(UpdateView, Post("/matches/{matchId}/clear-first-seat"))
async def clear_first_seat(playing: Playing, caller: Caller, input: MatchInput) -> object:
    """For the host: goes back to drawing the seat that starts."""
    return await playing.submit(caller, input.match_id, cmd.ClearFirstSeat(), input.command_id)


@mutation(UpdateView, Post("/matches/{matchId}/decline"))
async def decline_seat(playing: Playing, caller: Caller, input: MatchInput) -> object:
    """Gives up a seat that is kept for the caller, by a rematch or an invitation."""
    return await playing.submit(caller, input.match_id, cmd.DeclineSeat(), input.command_id)


@mutation(UpdateView, Post("/matches/{matchId}/rematch"))
async def rematch(
    rematching: Rematching, caller: Caller, input: MatchInput, signs: _Signs = False
) -> object:
    """Seats the caller in the rematch of a match that is over.

    It has the same game, edition, options and seats, and a fresh seed. It starts once all its
    players have asked and, with `awaitEntropy`, added entropy. One that is abandoned before its
    start can be asked for again. It also sets a table again that was abandoned for a NO_SHOW.
    """
    return await rematching.rematch(caller, input.match_id, input.command_id, signs=signs)
