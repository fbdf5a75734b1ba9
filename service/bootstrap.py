"""Wires the service, for production and tests alike."""

import asyncio
import inspect
import secrets
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, TypeVar

from domain.game.catalogue import Catalogue, installed_games
from domain.game.chance import SEED_BYTES, Seed
from domain.values.errors import Code, Refusal
from projections.copies.streams import StreamCopies
from projections.copies.texts import TextCopies
from projections.redis.connection import connect
from projections.redis.keyspace import Keyspace
from projections.redis.presence import Presence
from projections.redis.signals import Signals
from service.api.parts import Parts
from service.limits.rates import Rates
from service.matches.editions import Editions
from service.matches.feeds import Feeds
from service.matches.new_matches import NewSeed
from service.matches.notices.bell import NoticeBell
from service.matches.plugins.set_aside import SetAside
from service.players.auth.authenticator import Authenticator
from service.players.auth.earlier_guests import require_choice_on_guests
from service.players.keys import Keys, load_server_secret, load_signing_key
from service.players.known import KnownPlayers
from service.settings import Settings
from service.store.database import Database, DatabaseThreads
from service.store.drivers.opening import open_database
from service.store.log import Log
from service.store.lull import Lull
from service.store.redis_watch import RedisWatch
from service.store.schema.migrating import migrate, pending_migrations, shuts_out_a_release
from service.store.time import DatabaseClock, Now, system_time
from service.worker.background import running

T = TypeVar("T")


class Container:
    """One object of each type: `container[Writer]`.

    What has to be opened or configured is given. Anything else is made on first use, from the
    objects that its constructor's annotations name, so a class gets exactly what it asks for.
    """

    def __init__(self, given: Mapping[object, object]) -> None:
        self._parts: dict[object, Any] = {**given, Parts: self}

    def __getitem__(self, kind: type[T]) -> T:
        if kind not in self._parts:
            needs = inspect.signature(kind).parameters.values()
            self._parts[kind] = kind(**{need.name: self[need.annotation] for need in needs})
        part: T = self._parts[kind]
        return part


def _fresh_seed() -> Seed:
    return Seed(secrets.token_bytes(SEED_BYTES))


@asynccontextmanager
async def bootstrap(
    settings: Settings,
    *,
    catalogue: Catalogue | None = None,
    now: Now | None = None,
    new_seed: NewSeed = _fresh_seed,
    may_upgrade: bool = False,
) -> AsyncIterator[Container]:
    """Raises a `Refusal` that an operator can act on if the service can't start.

    Only with `may_upgrade` does it apply a migration that shuts an older release out.
    """
    catalogue = catalogue or installed_games()
    editions = Editions.load(catalogue, settings.editions_dir)
    async with AsyncExitStack() as held:
        database = await asyncio.to_thread(open_database, settings)
        held.callback(database.close)
        signing_key, redis = load_signing_key(settings), connect(settings.redis_url)
        await asyncio.to_thread(_require_schema, database, settings, may_upgrade)
        # One connection appends, and one is left for rehearsals and heartbeats.
        readers = DatabaseThreads(max(settings.database_connections - 2, 1), "read")
        held.callback(readers.close)
        if now is None and not settings.embedded:
            clock = DatabaseClock(database, readers)
            await clock.adjust()
            await held.enter_async_context(running(clock.run))
            now = clock.now
        now = now or system_time
        log = Log(database, readers)
        held.push_async_callback(log.close)
        secret = await load_server_secret(log)

        deployment = secret.derive_id("deployment")[:8]
        keyspace = Keyspace(redis, deployment)
        held.push_async_callback(keyspace.close)
        await keyspace.open()

        opened = (editions, signing_key, readers, log, secret, keyspace)
        container = Container(
            {
                **{type(part): part for part in (*opened, settings, *settings.sections)},
                Catalogue: catalogue,
                Database: database,
                Now: now,
                NewSeed: new_seed,
                StreamCopies: StreamCopies(keyspace, settings.redis_idle_seconds),
                TextCopies: TextCopies(keyspace, settings.redis_idle_seconds),
            }
        )
        await held.enter_async_context(container[SetAside].guarding())
        await held.enter_async_context(running(container[SetAside].follow))
        feeds = container[Feeds]
        jobs = (container[RedisWatch].run, container[Signals].run, container[Rates].run)
        await held.enter_async_context(running(*jobs, feeds.watch, feeds.watch_generations))
        await held.enter_async_context(running(container[NoticeBell].run, container[Lull].run))
        await held.enter_async_context(
            running(container[KnownPlayers].run, container[Presence].run)
        )
        await held.enter_async_context(running(container[RedisWatch].sweep_older_formats))
        held.push_async_callback(container[Authenticator].close)
        await container[Keys].publish(now())
        yield container


def _require_schema(database: Database, settings: Settings, may_upgrade: bool) -> None:
    if not (pending := pending_migrations(database)):
        return
    if shuts_out_a_release(pending) and not may_upgrade:
        raise Refusal(
            Code.UNAVAILABLE,
            "The database is an older release's. Back it up, and run `fairtable migrate`.",
        )
    require_choice_on_guests(database, pending, settings.sign_in)
    if not settings.auto_migrate:
        raise Refusal(Code.UNAVAILABLE, "The database's schema is behind. Run `fairtable migrate`.")
    migrate(database)
