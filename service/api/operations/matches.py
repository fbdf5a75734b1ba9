"""Looking at a match, now or at an earlier version."""

from typing import Annotated, Any

from domain.game.vocabulary import Edition
from domain.values import doc
from domain.values.errors import Code
from service.api.arguments import After, First, Int, MatchId
from service.api.declaring import field_of, query
from service.api.routes import Get, Route
from service.limits import costs
from service.limits.costs import Cost
from service.limits.pages import DEFAULT_PAGE_SIZE, Page
from service.players.auth.caller import Caller
from service.usecases.reading import Reading
from service.usecases.seating.rematching import Rematching
from service.views.entries import EntryView
from service.views.matches import MatchView

_BY_ID = "/matches/{matchId=id}"
_WHO_MAY_BORROW = "For a match that is over, or a referee."


@query(
    MatchView | None,
    Get(_BY_ID, "getMatch"),
    cost=Cost(points=100),
    surcharges={"version": costs.EARLIER_VERSION},
)
async def match(
    reading: Reading,
    caller: Caller,
    id: MatchId,
    version: Annotated[Int | None, doc("From 1. The default is the latest.")] = None,
    as_seat: Annotated[Int | None, doc(f"See what this seat saw. {_WHO_MAY_BORROW}")] = None,
    whole_truth: Annotated[bool, doc(f"See every secret. {_WHO_MAY_BORROW}")] = False,
) -> object:
    """A match as the caller may see it, now or at an earlier version."""
    return await reading.match(caller, id, version, as_seat=as_seat, whole_truth=whole_truth)


def below_match(
    subpath: str,
    name: str,
    without: tuple[str, ...] = ("version", "as_seat", "whole_truth"),
    **options: Any,
) -> Route:
    """The route of a field of `Match`. By default it takes the match as the caller sees it now."""
    return Get(_BY_ID + subpath, name, via=match, without=without, **options)


@field_of("Match", Page[EntryView], below_match("/entries", "listEntries", without=()))
async def entries(
    reading: Reading, root: MatchView, after: After = None, first: First = DEFAULT_PAGE_SIZE
) -> object:
    """The match's log up to this version, as the caller may see it.

    The oldest entry comes first. An entry's cursor is its version.
    """
    return await reading.entries(root, after, first)


@field_of("Match", Edition, below_match("/edition", "getEdition"))
def edition(root: MatchView) -> object:
    """The board and cards that the match is played with.

    They never change, so keep them under the match's `editionHash`.
    """
    return root.edition


_SECRET_SEED = (Code.WRONG_STATUS, "The seed is secret until the match is over. Ask then.")


@field_of("Match", str | None, below_match("/seed", "getSeed", if_null=_SECRET_SEED))
def seed(reading: Reading, root: MatchView) -> object:
    """The seed, in hex.

    Until the match is over, GraphQL gives null and REST gives WRONG_STATUS.
    """
    return reading.revealed_seed(root)


_NO_REMATCH = (Code.NOT_FOUND, "There is no rematch for you to see. A player can ask for one.")


@field_of("Match", MatchView | None, below_match("/rematch", "getRematch", if_null=_NO_REMATCH))
async def rematch(rematching: Rematching, root: MatchView) -> object:
    """The match that repeats this one.

    Until a player has asked for it, or if the caller may not see it, GraphQL gives null and REST
    gives NOT_FOUND.
    """
    return await rematching.rematch_of(root)
