"""The summary of each unfinished match, so that a list need not load the matches themselves."""

from collections.abc import Sequence

from domain.match.outline import Outline
from projections.index.changes import Change
from projections.index.summaries import read_summary, summary_of
from projections.lists.store import Command, ListStore

_KEY = "summaries"


def project(changes: Sequence[Change]) -> list[Command]:
    latest = {change.after.id: change.after for change in changes if change.after}
    return [
        ("HDEL", _KEY, match_id) if last.is_over else ("HSET", _KEY, match_id, summary_of(last))
        for match_id, last in latest.items()
    ]


async def read(lists: ListStore, match_ids: Sequence[str]) -> dict[str, Outline]:
    stored = await lists.fields(_KEY, match_ids)
    return {key: read_summary(one) for key, one in zip(match_ids, stored, strict=True) if one}
