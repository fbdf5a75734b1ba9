"""Wires the service, for production and tests alike."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime

from domain.game.catalogue import Catalogue, installed_games
from domain.game.chance import SEED_BYTES, Seed
from domain.values.errors import Code, Refusal
from projections.copies.streams import StreamCopies
from projections.copies.texts import TextCopies
from projections.lists.store import ListStore
from projections.redis.connection import connect
from projections.redis.keyspace import Keyspace
from projections.redis.signals import Signals
from service.app import App
from service.limits.rates import Rates
from service.limits.shedding import CommandsInFlight
from service.matches.editions import Editions
from service.matches.feeds import Feeds
from service.matches.hot import HotMatches
from service.matches.loader import Loader
from service.matches.reader import Reader
from service.matches.writer import Writer
from service.players.auth.authenticator import Authenticator
from service.players.keys import Keys, load_server_secret, load_signing_key
from service.players.registry import Players
from service.players.subscriptions import Subscriptions
from service.players.texts import Texts
from service.settings import Settings
from service.store.database import Database, DatabaseThreads
from service.store.log import Log
from service.store.migrations import migrate, pending_migrations
from service.store.opening import open_database
from service.store.streams import Streams
from service.store.text_rows import TextRows
from service.worker.background import running


def _now() -> datetime:
    return datetime.now(UTC)


def _fresh_seed() -> Seed:
    return Seed(secrets.token_bytes(SEED_BYTES))


@asynccontextmanager
async def bootstrap(
    settings: Settings,
    *,
    catalogue: Catalogue | None = None,
    now: Callable[[], datetime] = _now,
    new_seed: Callable[[], Seed] = _fresh_seed,
) -> AsyncIterator[App]:
    """Raises a `Refusal` that an operator can act on if the service can't start."""
    catalogue = catalogue or installed_games()
    editions = Editions.load(catalogue, settings.editions_dir)
    async with AsyncExitStack() as held:
        database = await asyncio.to_thread(open_database, settings)
        held.callback(database.close)
        signing_key = load_signing_key(settings)
        await asyncio.to_thread(_require_schema, database, settings)
        # One connection is left for the commits.
        readers = DatabaseThreads(max(settings.database_connections - 1, 1), "read")
        held.callback(readers.close)
        log = Log(database, readers)
        held.push_async_callback(log.close)
        secret = await load_server_secret(log)

        keyspace = Keyspace(connect(settings.redis_url), secret.derive_id("deployment")[:8])
        held.push_async_callback(keyspace.close)
        await keyspace.probe()
        signals = Signals(keyspace)
        await held.enter_async_context(running(keyspace.watch, signals.run))
        copies = StreamCopies(keyspace, settings.redis_idle_seconds)
        streams = Streams(log, keyspace, copies)
        text_copies = TextCopies(keyspace, settings.redis_idle_seconds)
        texts = Texts(TextRows(database, readers), keyspace, text_copies)

        keys = Keys(signing_key, streams)
        await keys.publish(now())
        players = Players(streams, texts)
        rates = Rates(settings.limits, keyspace)
        await held.enter_async_context(running(rates.run))
        authenticator = Authenticator(settings, keys, players, now, secret)
        held.push_async_callback(authenticator.close)

        loader = Loader(catalogue, streams)
        reader = Reader(loader, log, streams, keyspace, copies)
        feeds = Feeds(reader, copies, signals)
        await held.enter_async_context(running(feeds.watch))
        hot = HotMatches(settings.hot_matches, loader, log)
        keyspace.on_new_generation += [hot.cache.clear, feeds.hurry_all]
        yield App(
            settings=settings,
            now=now,
            new_seed=new_seed,
            catalogue=catalogue,
            editions=editions,
            secret=secret,
            keys=keys,
            database=database,
            log=log,
            keyspace=keyspace,
            copies=copies,
            lists=ListStore(keyspace),
            signals=signals,
            streams=streams,
            texts=texts,
            players=players,
            authenticator=authenticator,
            rates=rates,
            subscriptions=Subscriptions(settings.limits, signals, authenticator, now),
            reader=reader,
            feeds=feeds,
            in_flight=CommandsInFlight(settings.limits.max_commands_in_flight),
            writer=Writer(hot, log, streams, texts, reader, feeds, now),
        )


def _require_schema(database: Database, settings: Settings) -> None:
    if settings.auto_migrate:
        migrate(database)
    elif pending_migrations(database):
        raise Refusal(Code.UNAVAILABLE, "The database's schema is behind. Run `fairtable migrate`.")
