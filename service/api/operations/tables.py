from typing import Annotated

import strawberry

from service.api.declaring import Info, argument, root_field, root_stream
from service.api.types.inputs import OnMatch
from service.api.types.matches import Match, MatchUpdate
from service.api.types.paging import After, First, Page
from service.api.types.ratings import Rating, Result
from service.limits.inputs import DEFAULT_PAGE_SIZE
from service.usecases import listing, ratings, rematching

AnyGame = Annotated[strawberry.ID | None, argument("The id of one of `games`. Default: all.")]


@strawberry.type
class Query:
    @root_field(Page[Match], "The public matches that have a free seat, the last opened first.")
    async def lobby(
        self,
        info: Info,
        game: AnyGame = None,
        after: After = None,
        first: First = DEFAULT_PAGE_SIZE,
    ) -> object:
        return await listing.lobby(*info.context, game, after, first)

    @root_field(Page[Rating], "Everyone with a rated match of a game, the most points first.")
    async def leaderboard(
        self,
        info: Info,
        game: Annotated[strawberry.ID, argument("The id of one of `games`.")],
        after: After = None,
        first: First = DEFAULT_PAGE_SIZE,
    ) -> object:
        return await ratings.leaderboard(*info.context, game, after, first)

    @root_field(
        Page[Result],
        "A player's finished matches, the latest first, without voided ones. Her private matches "
        "show only to her and to referees.",
    )
    async def results(
        self,
        info: Info,
        player_id: Annotated[strawberry.ID, argument("The player's id.")],
        after: After = None,
        first: First = DEFAULT_PAGE_SIZE,
    ) -> object:
        return await ratings.results(*info.context, player_id, after, first)

    @root_field(Page[Result], "The caller's own `results`.")
    async def my_results(
        self, info: Info, after: After = None, first: First = DEFAULT_PAGE_SIZE
    ) -> object:
        return await ratings.my_results(*info.context, after, first)


@strawberry.type
class Mutation:
    @root_field(
        MatchUpdate,
        "Seats the caller in the one rematch of a match that is over: same game, edition, options "
        "and seats, with a fresh seed. It starts once all its players have asked and, with "
        "`awaitEntropy`, added entropy.",
    )
    async def rematch(self, info: Info, input: OnMatch) -> object:
        return await rematching.rematch(*info.context, input.match_id, input.command_id)


@strawberry.type
class Subscription:
    @root_stream(Page[Match], "The first page of `lobby`: at once, and again when it changes.")
    async def lobby_updates(
        self, info: Info, game: AnyGame = None, first: First = DEFAULT_PAGE_SIZE
    ) -> object:
        return await listing.lobby_updates(*info.context, game, first)

    @root_stream(
        Page[Match],
        "The first page of `myMatches(awaitingMe: true)`: at once, and again whenever a match "
        "starts or stops awaiting the caller, or has a new decision or deadline for her.",
    )
    async def my_turns(self, info: Info, first: First = DEFAULT_PAGE_SIZE) -> object:
        return await listing.my_turns(*info.context, first)
