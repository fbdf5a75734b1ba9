"""Compares the Redis that the service uses with one that is refilled just now, and the index with
one that is made again from the log.
"""

import asyncio
from contextlib import closing

import redis

from projections.copies.snapshots import read_snapshot, snapshot_of
from projections.index.registry import PROJECTIONS
from projections.lists.store import ListStore
from projections.redis.keyspace import Keyspace
from service.bootstrap import bootstrap
from service.matches.reader import Reader
from service.settings import read_settings
from service.store.index import Index
from service.store.log import Log
from service.store.rows.text_rows import TextRows
from service.worker.follower import Follower
from service.worker.indexer import Indexer
from tests.faults.looping import GAME
from tests.harness.sittings import hosting

# The follower's lease lies outside any generation. These tell of traffic, not of the log.
_NOT_FROM_THE_LOG = ("probe", "head", "rate:", "changed:", "first-page:", "due:gone", "presence:")
_CATALOGUE = hosting(GAME)


def differences_from_a_rebuild(rig):
    """The names of the keys that differ."""
    spare_url = rig.redis.url.removesuffix("/0") + "/1"
    with (
        closing(redis.Redis.from_url(rig.redis.url, protocol=2)) as live,
        closing(redis.Redis.from_url(spare_url, protocol=2)) as spare,
    ):
        spare.flushdb()
        settings = read_settings(
            rig.deployment.environment(redis_url=spare_url, database_connections=2)
        )
        return asyncio.run(_differences(settings, live, spare))


async def _differences(settings, live, spare):
    async with bootstrap(settings, catalogue=_CATALOGUE) as app:
        await app[Indexer].catch_up()
        indexed = await app[Index].glance(_index_rows)
        await app[Indexer].start_afresh()
        await app[Indexer].catch_up()
        remade = await app[Index].glance(_index_rows)
        follower = app[Follower]
        while not (await app[ListStore].run())[0].is_built:
            await follower.step()
        held, built = (_contents(client, app[Keyspace].root) for client in (live, spare))
        # A copy is made on demand, so a rebuild has just those that somebody asks for.
        copies = {name: held.pop(name) for name in [*held] if _is_copy(name, held[name])}
        built = {name: value for name, value in built.items() if not _is_copy(name, value)}
        wrong = [name for name in held.keys() | built.keys() if held.get(name) != built.get(name)]
        wrong += [table for table in indexed if indexed[table] != remade[table]]
        flaws = {name: await _flaw(app, name, copy) for name, copy in copies.items()}
        return wrong + [f"{name} ({flaw})" for name, flaw in flaws.items() if flaw]


def _index_rows(execute):
    tables = (table for projection in PROJECTIONS for table in projection.TABLES)
    return {table: set(execute(f"SELECT * FROM main.{table}")) for table in tables}


def _contents(client, root):
    prefix = root + (client.get(root + "generation") or b"none").decode() + ":"
    contents = {}
    for key in client.keys(prefix + "*"):
        name = key.decode().removeprefix(prefix)
        if not name.startswith(_NOT_FROM_THE_LOG):
            contents[name] = _value(client, key, name)
    return contents


def _value(client, key, name):
    match client.type(key):
        case b"hash":
            return client.hgetall(key)
        case b"zset" if name.startswith("due:"):  # A worker's claim moves the score.
            return set(client.zrange(key, 0, -1))
        case b"zset":
            return client.zrange(key, 0, -1, withscores=True)
        case b"set":
            return client.smembers(key)
        case b"list":
            return client.lrange(key, 0, -1)
    return client.get(key)


def _is_copy(name, value):
    return name.startswith("text:") or (isinstance(value, dict) and b"top" in value)


async def _flaw(app, name, copy):
    if name.startswith("text:"):
        words = await app[TextRows].words(name.removeprefix("text:")) or ""
        return None if copy.decode() == words else "other words"
    logged = {
        b"%d" % event.originator_version: event.state for event in await app[Log].stored(name)
    }
    events = {field: state for field, state in copy.items() if field.isdigit()}
    if not events.items() <= logged.items():
        return "an event that the log lacks"
    if copy[b"top"] == copy[b"whole"] and events != logged:  # Any other copy is a miss.
        return f"{len(events)} events of {len(logged)}"
    if b"snapshot" in copy:
        latest = await app[Reader].from_log(name.removeprefix("match:"))
        match = await app[Reader].at(latest, int(copy[b"snapshot_version"]))
        if read_snapshot(copy[b"snapshot"]) != read_snapshot(snapshot_of(match)):
            return "another snapshot"
    return None
