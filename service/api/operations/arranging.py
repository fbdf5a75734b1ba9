"""Seating named players: a service arranges a whole match, and a host invites to hers."""

from typing import Annotated

from msgspec import UNSET
from msgspec.structs import asdict

from domain.match import commands as cmd
from domain.match.commands import Visibility
from domain.values import doc
from domain.values.shown import Id
from service.api.arguments import CommandId, GameId, Int, MatchInput, Options, PlayerId
from service.api.declaring import mutation
from service.api.operations.seating import path_of_match
from service.api.operations.timing import TimedInput
from service.api.routes import Post
from service.players.auth.caller import Caller, Role
from service.usecases.seating.arranging import Arranging
from service.usecases.seating.inviting import Inviting
from service.views.matches import UpdateView


class ArrangeMatchInput(TimedInput, frozen=True, kw_only=True):
    """A match, and who sits in it."""

    game: GameId
    players: Annotated[
        tuple[Id | None, ...], doc("A player's id for each seat, or null for a bot.")
    ]
    edition: Annotated[
        str | None, doc("The `key` of one of the game's editions. Default: standard.")
    ] = None
    options: Options = None
    first_seat: Annotated[Int | None, doc("The seat that starts. By default it is drawn.")] = None
    visibility: Annotated[Visibility, doc("Who may watch it.")] = Visibility.PRIVATE
    rated: Annotated[
        bool | None, doc("Whether it may change ratings. Default: as the operator's policy says.")
    ] = None
    signed: Annotated[
        bool, doc("Every player signs her moves, and the start waits for each one's share.")
    ] = False
    group: Annotated[
        str | None,
        doc("A club, season or tournament. It has a leaderboard, and can have its own referees."),
    ] = None
    reference: Annotated[
        str | None,
        doc(
            "The service's own id for the match. Like `group`, it is logged for good and shown to "
            "all who may see the match, so it must hold nothing personal."
        ),
    ] = None
    command_id: CommandId = None


class InvitePlayerInput(MatchInput, frozen=True, kw_only=True):
    """The match, and whom a seat in it is kept for."""

    player_id: PlayerId
    seat: Annotated[Int | None, doc("A free seat. The default is the first.")] = None


@mutation(
    UpdateView,
    Post("/arranged-matches", status=201, location=path_of_match),
    roles=(Role.SERVICE,),
)
async def arrange_match(arranging: Arranging, caller: Caller, input: ArrangeMatchInput) -> object:
    """For a service: opens a match with the named players and bots in its seats.

    The service takes no seat, and the match has no host. It starts at once, unless it is signed.
    """
    terms = input.to_terms()
    terms["signed"] = input.signed or UNSET
    apart = {name: terms.pop(name) for name in ("command_id", "options", "rated")}
    command = cmd.ArrangeMatch(seats=len(input.players), **terms)
    return await arranging.arrange_match(caller, command, **apart)


@mutation(UpdateView, Post("/matches/{matchId}/invite-player"))
async def invite_player(inviting: Inviting, caller: Caller, input: InvitePlayerInput) -> object:
    """For the host: keeps a seat for a player, until she joins or declines.

    `removePlayer` withdraws the invitation. A player takes only so many that she does not accept.
    """
    return await inviting.invite_player(caller, **asdict(input))
