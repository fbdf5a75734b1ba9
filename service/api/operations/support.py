"""Finding players and matches, and a player's copy of her data."""

from datetime import datetime
from typing import Annotated

from msgspec.structs import asdict

from domain.match.outline import MatchStatus
from domain.values import doc
from domain.values.errors import Code
from domain.values.shown import Id
from service.api.arguments import After, Filter, First, GameId
from service.api.declaring import field_of, query
from service.api.operations.lists import AnyGroup
from service.api.routes import Download, Get
from service.limits import costs
from service.limits.pages import DEFAULT_PAGE_SIZE, Page
from service.players.auth.caller import Caller, Role
from service.usecases.lists.ratings import Ratings
from service.usecases.officials.searching import Searching, checked_filter
from service.usecases.players.player_data import PlayerData
from service.views.matches import MatchView
from service.views.players import PlayerView
from service.views.ratings import RatingView

_BY_ID = "/players/{playerId=id}"
_OTHER_KEYS = ("external_id", "oidc_subject")
_NO_PLAYER = (Code.NOT_FOUND, "There is no such player. Check what you searched by.")
_NO_RATING = (Code.NOT_FOUND, "She is not on that leaderboard. Check the game and the group.")
_DATA = {"type": "object", "description": "All that is held on one player."}
_DATA_FILE = Download(
    lambda: {"$ref": "#/$defs/Mydata", "$defs": {"Mydata": _DATA}}, lambda _: "my-data.json"
)


class MatchFilter(Filter, frozen=True, kw_only=True):
    """A match must fit all that is given."""

    player_id: Annotated[Id | None, doc("A player who has a seat in it.")] = None
    game: Annotated[Id | None, doc("The id of its game.")] = None
    status: Annotated[MatchStatus | None, doc("Its status.")] = None
    group: Annotated[str | None, doc("The group that it was arranged in.")] = None
    reference: Annotated[str | None, doc("The studio's own id for it.")] = None
    created_since: Annotated[datetime | None, doc("Created at this time or later.")] = None
    created_before: Annotated[datetime | None, doc("Created before this time.")] = None
    ended_since: Annotated[datetime | None, doc("Ended at this time or later.")] = None
    ended_before: Annotated[datetime | None, doc("Ended before this time.")] = None


@query(
    PlayerView | None,
    Get(_BY_ID, "getPlayer", without=_OTHER_KEYS, if_null=_NO_PLAYER),
    Get(
        "/player",
        "findPlayer",
        summary="A player by the studio's id or her OIDC subject, for a service or an admin.",
        without=("id",),
        if_null=_NO_PLAYER,
    ),
    cost=costs.LOOK_UP,
)
async def player(
    searching: Searching,
    caller: Caller,
    id: Annotated[Id | None, doc("Our own id for her.")] = None,
    external_id: Annotated[str | None, doc("The id that the studio signs her in by.")] = None,
    oidc_subject: Annotated[str | None, doc("Her `sub` at the OIDC issuer.")] = None,
) -> object:
    """One player.

    Give one argument. Anyone may ask by `id`, and a service or an admin by the others. If there is
    no such player, GraphQL gives null and REST gives NOT_FOUND. A stranger gets no `name`.
    """
    return await searching.player(caller, id, external_id, oidc_subject)


@query(
    Page[PlayerView],
    Get("/players", "listPlayers"),
    roles=(Role.REFEREE, Role.ADMIN, Role.SERVICE),
    cost=costs.SEARCH,
)
async def players(
    searching: Searching,
    caller: Caller,
    name: Annotated[
        str,
        doc(
            "The start of a name, or of any word in it, whatever its case and accents. Or a tag, "
            "or both as `Ada#7KQ2MX`."
        ),
    ],
    after: After = None,
    first: First = DEFAULT_PAGE_SIZE,
) -> object:
    """Finds players by name or tag, the newest first.

    A referee who is limited to groups finds only those who have played in them.
    """
    return await searching.players_named(caller, name, after, first)


@query(
    Page[MatchView],
    Get("/matches", "listMatches"),
    roles=(Role.REFEREE, Role.SERVICE),
    cost=costs.SEARCH,
)
async def matches(
    searching: Searching,
    caller: Caller,
    filter: Annotated[MatchFilter | None, doc("Default: every match.")] = None,
    after: After = None,
    first: First = DEFAULT_PAGE_SIZE,
) -> object:
    """Finds matches, the newest first, running, private and voided ones included.

    With `playerId` they come in the order that she joined them. A referee who is limited to groups
    finds only their matches.
    """
    wanted = checked_filter(**asdict(filter or MatchFilter()))
    return await searching.matches(caller, wanted, after, first)


@field_of(
    "Player",
    RatingView | None,
    Get(f"{_BY_ID}/rating", "getRating", via=player, without=_OTHER_KEYS, if_null=_NO_RATING),
    cost=costs.LOOK_UP,
)
async def rating(
    ratings: Ratings, caller: Caller, root: PlayerView, game: GameId, group: AnyGroup = None
) -> object:
    """The player's row on a leaderboard.

    Without one, GraphQL gives null and REST gives NOT_FOUND. A rating from private matches alone
    shows only to her, referees and services. One that isn't listed has the rank that it would have.
    """
    return await ratings.rating(caller, root, game, group)


@query(str, Get("/me/data", "getMyData", download=_DATA_FILE), cost=costs.AUDIT, admits_banned=True)
async def my_data(data: PlayerData, caller: Caller) -> object:
    """One JSON document with all that is held on the caller, and no other player's words."""
    return (await data.document(caller.require_player())).decode()
