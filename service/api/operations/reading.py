from typing import Annotated

import strawberry

from service.api.declaring import Info, argument, root_field, root_stream
from service.api.types.games import Game
from service.api.types.matches import Invitation, Match, MatchUpdate
from service.api.types.paging import After, First, Page
from service.limits.inputs import DEFAULT_PAGE_SIZE
from service.usecases import following, listing, opening, reading

MatchId = Annotated[strawberry.ID, argument("The match's id.")]


@strawberry.type
class Query:
    @root_field(list[Game], "The games that this server hosts.")
    def games(self, info: Info) -> object:
        return reading.games(info.context.app)

    @root_field(Match | None, "A match as the caller may see it, now or at an earlier version.")
    async def match(
        self,
        info: Info,
        id: MatchId,
        version: Annotated[int | None, argument("From 1. The default is the latest.")] = None,
        as_seat: Annotated[
            int | None, argument("See what this seat saw. For a match that is over, or a referee.")
        ] = None,
        whole_truth: Annotated[
            bool, argument("See every secret. For a match that is over, or a referee.")
        ] = False,
    ) -> object:
        return await reading.match(
            *info.context, id, version, as_seat=as_seat, whole_truth=whole_truth
        )

    @root_field(Page[Match], "The matches in which the caller has a seat, last joined first.")
    async def my_matches(
        self,
        info: Info,
        awaiting_me: Annotated[
            bool,
            argument(
                "Instead, those that wait for her, the latest call first: for a move, for her "
                "entropy, or to take her seat in a rematch."
            ),
        ] = False,
        after: After = None,
        first: First = DEFAULT_PAGE_SIZE,
    ) -> object:
        return await listing.my_matches(*info.context, after, first, awaiting_me=awaiting_me)

    @root_field(Invitation | None, "The match behind an invite code. It needs no token.")
    async def invitation(
        self, info: Info, code: Annotated[str, argument("In any case, with or without dashes.")]
    ) -> object:
        return await opening.invitation(*info.context, code)


@strawberry.type
class Subscription:
    @root_stream(
        MatchUpdate,
        "Every entry after `afterVersion`, once each and in order, then live until the match is "
        "over. A match that is over already gives nothing without `afterVersion`. HISTORY_CHANGED "
        "if that entry is missing or its hash isn't `afterHash`, as after a restore.",
    )
    async def match_updates(
        self,
        info: Info,
        match_id: MatchId,
        after_version: Annotated[
            int | None, argument("The last version that you have, or 0. Default: from now on.")
        ] = None,
        after_hash: Annotated[str | None, argument("That version's `hash`.")] = None,
    ) -> object:
        return await following.match_updates(*info.context, match_id, after_version, after_hash)
