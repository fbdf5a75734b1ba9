"""Results and ratings during one batch: the batch's unsent changes on top of what Redis holds."""

from collections.abc import AsyncIterator, Iterable, Iterator, Sequence

import msgspec

from domain.match.rating import Rating, Result
from projections.lists.store import Command, ListStore

RESULTS_KEY = "results"
_VOIDED_KEY = "voided"
_PAGE = 200

read_result = msgspec.json.Decoder(Result).decode
read_rating = msgspec.json.Decoder(Rating).decode


def ratings_key(game_id: str) -> str:
    return f"ratings:{game_id}"


def leaderboard_key(game_id: str) -> str:
    return f"leaderboard:{game_id}"


def history_key(player: str, *, public_only: bool) -> str:
    return f"{'public-' if public_only else ''}results-of:{player}"


def _rated_key(game_id: str) -> str:
    return f"rated:{game_id}"


class Ledger:
    def __init__(self, lists: ListStore) -> None:
        self._lists = lists
        self._results: dict[str, Result | None] = {}
        self._added: list[str] = []
        self._voided: set[str] = set()
        self._ratings: dict[tuple[str, str], Rating] = {}
        self._listings: list[Command] = []

    async def add(self, result: Result, position: int) -> None:
        _, (was_voided,) = await self._lists.run(("SISMEMBER", _VOIDED_KEY, result.match_id))
        if was_voided or result.match_id in self._voided:  # A referee may rule in mid-match.
            return
        if result.is_rated:
            players = [finish.player for finish in result.finishes]
            result = result.rated_from(await self._current_ratings(result.game_id, players))
            self._set_ratings(result.game_id, result.ratings_after)
        self._results[result.match_id] = result
        self._added.append(result.match_id)
        self._listings += [("ZADD", key, position, result.match_id) for key in _lists_of(result)]

    async def void(self, match_id: str) -> None:
        """Leaves the numbers that there would be had the match never been played."""
        self._voided.add(match_id)
        (voided,) = await self._find([match_id])
        if voided is None:
            return
        if voided.is_rated:
            # Only those whom the result reaches, through any chain of opponents, are rated again.
            corrected = voided.ratings_before
            async for later in self._rated_after(voided):
                if any(finish.player in corrected for finish in later.finishes):
                    before = {p: corrected.get(p, old) for p, old in later.ratings_before.items()}
                    self._results[later.match_id] = rated = later.rated_from(before)
                    corrected |= rated.ratings_after
            self._set_ratings(voided.game_id, corrected)
        self._results[match_id] = None
        self._listings += [("ZREM", key, match_id) for key in _lists_of(voided)]

    def commands(self) -> Iterator[Command]:
        yield from self._listings
        yield from (("SADD", _VOIDED_KEY, match_id) for match_id in self._voided)
        for match_id, result in self._results.items():
            if result is None:
                yield "HDEL", RESULTS_KEY, match_id
            else:
                yield "HSET", RESULTS_KEY, match_id, msgspec.json.encode(result)
        for (game_id, player), rating in self._ratings.items():
            if rating.matches:
                yield "HSET", ratings_key(game_id), player, msgspec.json.encode(rating)
                yield "ZADD", leaderboard_key(game_id), rating.points, player
            else:
                yield "HDEL", ratings_key(game_id), player
                yield "ZREM", leaderboard_key(game_id), player

    def _set_ratings(self, game_id: str, ratings: dict[str, Rating]) -> None:
        self._ratings |= {(game_id, player): rating for player, rating in ratings.items()}

    async def _current_ratings(self, game_id: str, players: Sequence[str]) -> dict[str, Rating]:
        _, (stored,) = await self._lists.run(("HMGET", ratings_key(game_id), *players))
        return {
            player: self._ratings.get((game_id, player)) or read_rating(old or b"{}")
            for player, old in zip(players, stored, strict=True)
        }

    async def _find(self, match_ids: Sequence[str]) -> list[Result | None]:
        _, (stored,) = await self._lists.run(("HMGET", RESULTS_KEY, *match_ids))
        return [
            self._results.get(match_id, read_result(old) if old else None)
            for match_id, old in zip(match_ids, stored, strict=True)
        ]

    async def _rated_after(self, first: Result) -> AsyncIterator[Result]:
        """The rated results of the same game, in the order of the log."""
        if first.match_id in self._added:
            match_ids = self._added[self._added.index(first.match_id) + 1 :]
        else:
            key = _rated_key(first.game_id)
            _, (rank,) = await self._lists.run(("ZRANK", key, first.match_id))
            _, (stored,) = await self._lists.run(("ZRANGE", key, (rank or 0) + 1, -1))
            match_ids = [match_id.decode() for match_id in stored] + self._added
        for start in range(0, len(match_ids), _PAGE):
            for result in await self._find(match_ids[start : start + _PAGE]):
                if result is not None and result.is_rated and result.game_id == first.game_id:
                    yield result


def _lists_of(result: Result) -> Iterable[str]:
    if result.is_rated:
        yield _rated_key(result.game_id)
    for finish in result.finishes:
        yield history_key(finish.player, public_only=False)
        if result.is_public:
            yield history_key(finish.player, public_only=True)
