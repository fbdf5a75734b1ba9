"""Finding matches, and results across matches."""

from typing import Annotated

from domain.match.outline import MatchStatus
from domain.values import doc
from domain.values.shown import Id
from service.api.arguments import After, First, GameId, PlayerId
from service.api.declaring import query, subscription
from service.api.routes import Get
from service.limits.pages import DEFAULT_PAGE_SIZE, Page
from service.players.auth.caller import Caller
from service.usecases.lists.listing import Listing
from service.usecases.lists.ratings import Ratings
from service.views.matches import MatchView
from service.views.ratings import RatingView, ResultView

_AnyGame = Annotated[Id | None, doc("The id of one of `games`. Default: all.")]
AnyGroup = Annotated[
    str | None,
    doc("This group's own board, for its players, its referees and services. Default: none."),
]
_Invitations = Annotated[
    bool, doc("Count the matches that she is invited to among those that wait for her.")
]


@query(Page[MatchView], Get("/lobby", "listLobby"))
async def lobby(
    listing: Listing,
    caller: Caller,
    game: _AnyGame = None,
    after: After = None,
    first: First = DEFAULT_PAGE_SIZE,
) -> object:
    """The public matches that have a free seat, the last opened first.

    Those that a block keeps the caller apart from are left out.
    """
    return await listing.lobby(caller, game, after, first)


@subscription(Page[MatchView], Get("/lobby/events", "followLobby"))
async def lobby_updates(
    listing: Listing, caller: Caller, game: _AnyGame = None, first: First = DEFAULT_PAGE_SIZE
) -> object:
    """Follows the lobby.

    Each update is its whole first page: at once, and again when that changes.
    """
    return await listing.lobby_updates(caller, game, first)


@query(Page[MatchView], Get("/me/matches", "listMyMatches"))
async def my_matches(
    listing: Listing,
    caller: Caller,
    awaiting_me: Annotated[
        bool,
        doc(
            "Instead, those that wait for her, the latest call first: for a move, for her "
            "entropy, or to take her seat in a rematch."
        ),
    ] = False,
    invitations: _Invitations = False,
    status: Annotated[MatchStatus | None, doc("Only those with this status.")] = None,
    after: After = None,
    first: First = DEFAULT_PAGE_SIZE,
) -> object:
    """The matches in which the caller has a seat, the last joined first."""
    return await listing.my_matches(
        caller, after, first, awaiting_me=awaiting_me, invitations=invitations, status=status
    )


@subscription(Page[MatchView], Get("/me/turns/events", "followMyTurns"))
async def my_turns(
    listing: Listing,
    caller: Caller,
    invitations: _Invitations = False,
    first: First = DEFAULT_PAGE_SIZE,
) -> object:
    """Follows the matches that wait for the caller.

    Each update is the whole first page of her matches with `awaitingMe`: at once, and again
    whenever a match starts or stops awaiting her, or has a new decision or deadline for her.
    """
    return await listing.my_turns(caller, first, invitations=invitations)


@query(Page[ResultView], Get("/me/results", "listMyResults"))
async def my_results(
    ratings: Ratings, caller: Caller, after: After = None, first: First = DEFAULT_PAGE_SIZE
) -> object:
    """The caller's own `results`."""
    return await ratings.results(caller, caller.require_player(), after, first)


@query(Page[ResultView], Get("/players/{playerId}/results", "listResults"))
async def results(
    ratings: Ratings,
    caller: Caller,
    player_id: PlayerId,
    after: After = None,
    first: First = DEFAULT_PAGE_SIZE,
) -> object:
    """A player's finished matches, the latest first.

    Voided matches are left out. Her private matches show only to her and to referees.
    """
    return await ratings.results(caller, player_id, after, first)


@query(Page[RatingView], Get("/games/{gameId=game}/leaderboard", "listLeaders"))
async def leaderboard(
    ratings: Ratings,
    caller: Caller,
    game: GameId,
    group: AnyGroup = None,
    after: After = None,
    first: First = DEFAULT_PAGE_SIZE,
) -> object:
    """Those who have finished a rated public match of a game, the most points first.

    Nobody is listed before winning a rated match. Erased players are left out, and so are banned
    ones while the ban lasts.
    """
    return await ratings.leaderboard(caller, game, group, after, first)
