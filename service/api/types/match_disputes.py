from typing import Any

import strawberry

from service.api.declaring import Info, resolved
from service.api.types.disputes import Dispute, RefereeLook
from service.api.types.paging import After, First, Page
from service.limits.inputs import DEFAULT_PAGE_SIZE
from service.usecases import exporting, looking, reading_disputes
from service.views.matches import MatchView


async def _record(root: MatchView, info: Info) -> str:
    return (await exporting.record_of(root, info.context.caller)).decode()


async def _disputes(root: MatchView, info: Info) -> Any:
    return await reading_disputes.disputes_of(root, info.context.caller)


async def _voided(root: MatchView) -> bool:
    return await reading_disputes.voided(root)


async def _looks(root: MatchView, after: After = None, first: First = DEFAULT_PAGE_SIZE) -> Any:
    return await looking.referee_looks(root, after, first)


@strawberry.type
class MatchDisputeFields:
    """The fields of `Match` that settle a dispute. They tell of now, at any version."""

    record: str | None = resolved(
        _record,
        "The signed JSON document that `fairtable verify` checks, up to the latest version. Until "
        "the match is over it holds only what this view may see. Null, with an error, if it "
        "couldn't be written.",
    )
    disputes: list[Dispute] = resolved(_disputes, "Every dispute so far, oldest first.")
    voided: bool = resolved(_voided, "Whether a referee has struck out the result by now.")
    referee_looks: Page[RefereeLook] = resolved(
        _looks, "Every time so far that a referee saw secrets before the end, oldest first."
    )
