"""A cache of aggregates between commands. A cached one may be stale, which only the log shows."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from cachetools import TTLCache

from domain.game.chance import Seed
from domain.match.aggregate import DamagedLog, Match, Step, replay
from domain.match.chain import Link, is_sealed_by, match_stream
from domain.streams.match_companions import SeedKept, seed_stream
from projections.copies.streams import StreamCopies
from projections.redis.connection import RedisAway
from projections.redis.keyspace import Keyspace
from service.limits.pacing import pause_if_due
from service.matches.loader import Loader, damaged, read_links, steps_from
from service.settings import Settings
from service.settings.limits import WHILE_IN_PLAY
from service.store.log import Log


@dataclass(slots=True)
class HotMatch:
    match: Match
    seed: Seed
    versions_by_command: dict[str, int] = field(default_factory=dict)

    def follow(self, steps: Iterable[Step]) -> "HotMatch":
        for entry, match in steps:
            self.match = match
            if entry.body.command_digest is not None:
                self.versions_by_command[entry.body.command_digest] = entry.version
        return self


class HotMatches:
    def __init__(
        self, settings: Settings, loader: Loader, log: Log, keyspace: Keyspace, copies: StreamCopies
    ) -> None:
        self._copies = copies
        self._cache: TTLCache[str, HotMatch] = TTLCache(settings.hot_matches, WHILE_IN_PLAY)
        self._generation = keyspace.generation
        self._keyspace = keyspace
        self._loader = loader
        self._log = log

    @property
    def cache(self) -> TTLCache[str, HotMatch]:
        """The cached matches. It is emptied whenever Redis starts afresh, as after a restore."""
        if self._generation != self._keyspace.generation:
            self._generation = self._keyspace.generation
            self._cache.clear()
        return self._cache

    def overhear(self, link: Link) -> Step | None:
        """Keeps a cached match current with another process's entry, which Redis has passed on.

        The seal is checked, so that no decision rests on what only Redis says. Raises `DamagedLog`.
        """
        hot = self.cache.get(link.match_id)
        if not (hot and link.previous == hot.match.outline.hash and is_sealed_by(link, hot.seed)):
            return None
        step = next(replay(hot.match, [link]))
        hot.follow([step])
        return step

    async def overhear_until(self, latest: Match) -> None:
        """Takes the entries that a cached match lacks from Redis, to spare its next command."""
        hot = self.cache.get(latest.id)
        if hot is not None and (after := hot.match.version) < latest.version:
            with suppress(RedisAway, DamagedLog):
                states = await self._copies.events(match_stream(latest.id), after)
                for link in read_links(states or (), after):
                    self.overhear(link)
                    await pause_if_due()

    def retire(self, ended: Match) -> str:
        """Frees the slot of a match that is over. Gives its seed, if the cache has that ending."""
        hot = self.cache.pop(ended.id, None)
        return hot.seed.reveal() if hot and hot.match.outline == ended.outline else ""

    async def caught_up(self, match_id: str) -> HotMatch | None:
        """The match as the log has it now. One that the log no longer holds is loaded afresh."""
        try:
            hot = self.cache.get(match_id)
            if hot is not None and await self._catch_up(hot):
                return hot
            self.cache.pop(match_id, None)
            hot = await self._load(match_id)
        except DamagedLog as damage:
            self.cache.pop(match_id, None)
            raise damaged(damage) from None
        if hot is not None:
            self.cache[match_id] = hot
        return hot

    async def _catch_up(self, hot: HotMatch) -> bool:
        match = hot.match  # Another process's entry may update `hot` while this waits.
        after = match.version - 1
        states = [event.state for event in await self._log.stored(match_stream(match.id), after)]
        if not states or next(read_links(states, after)).hash != match.outline.hash:
            return False
        hot.follow(steps_from(match, states[1:]))
        return True

    async def _load(self, match_id: str) -> HotMatch | None:
        states = [event.state for event in await self._log.stored(match_stream(match_id))]
        if not states:
            return None
        kept = await self._log.first(seed_stream(match_id), SeedKept)
        if kept is None:
            raise DamagedLog(1, "has no seed beside it")
        blank = await self._loader.blank(states[0])
        return HotMatch(blank, kept.seed).follow(steps_from(blank, states))
