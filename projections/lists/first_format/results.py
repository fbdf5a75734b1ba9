"""Each player's results, and each game's leaderboard."""

from collections.abc import Iterable, Sequence

from domain.match.outline import MatchStatus
from domain.match.rating import Result
from domain.streams.disputes import voided_match
from projections.index.changes import Change
from projections.index.leaderboards import Ranked
from projections.lists.first_format import ledger
from projections.lists.pages import newest
from projections.lists.store import Command, ListStore


async def project(changes: Sequence[Change], lists: ListStore) -> Iterable[Command]:
    book = ledger.Ledger(lists)
    for position, event, before, after, _ in changes:
        if before and after and not before.is_over and after.status is MatchStatus.FINISHED:
            await book.add(Result.of(after), position)
        elif match_id := voided_match(event):
            await book.void(match_id)
    return book.commands()


async def history(
    lists: ListStore, player: str, below: int | None, count: int, *, public_only: bool
) -> list[tuple[Result, int]]:
    """The latest first, each with the position that serves as its cursor."""
    key = ledger.history_key(player, public_only=public_only)
    listed = await newest(lists, key, below, count)
    stored = await lists.fields(ledger.RESULTS_KEY, [match_id for match_id, _ in listed])
    return [
        (ledger.read_result(result), position)
        for result, (_, position) in zip(stored, listed, strict=True)
        if result
    ]


async def leaders(lists: ListStore, game_id: str, skip: int, count: int) -> list[Ranked]:
    """A page of the leaderboard. Players with equal points share a rank."""
    key = ledger.leaderboard_key(game_id)
    (found,) = await lists.read(("ZREVRANGE", key, skip, skip + count - 1))
    players = [player.decode() for player in found]
    stored = await lists.fields(ledger.ratings_key(game_id), players)
    ratings = {p: ledger.read_rating(r) for p, r in zip(players, stored, strict=True) if r}
    if not ratings:
        return []
    ahead = await lists.read(*(("ZCOUNT", key, f"({r.points!r}", "+inf") for r in ratings.values()))
    return [Ranked(more + 1, *rated) for more, rated in zip(ahead, ratings.items(), strict=True)]
