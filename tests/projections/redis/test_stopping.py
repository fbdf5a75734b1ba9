import asyncio
import logging
from contextlib import suppress
from uuid import uuid4

from redis.asyncio.connection import Connection

from domain.match.commands import ExtendClocks
from projections.redis.connection import connect
from projections.redis.keyspace import Keyspace
from projections.redis.signals import Signals
from service.matches.hot import HotMatches
from service.matches.writer import Order, Writer
from service.worker.background import running
from service.worker.clocks import Clocks
from tests.harness import Party


def test_signals_stop_although_the_redis_client_swallows_a_cancellation(redis, monkeypatch):
    async def scenario():
        sending, send = asyncio.Event(), Connection.send_command

        async def send_deafly(connection, command, *arguments, **options):
            if command != "SUBSCRIBE":
                return await send(connection, command, *arguments, **options)
            sending.set()
            with suppress(asyncio.CancelledError):
                await asyncio.Event().wait()
            return None

        monkeypatch.setattr(Connection, "send_command", send_deafly)
        keyspace = Keyspace(connect(redis.url), "test")
        signals = Signals(keyspace)
        with signals.listening("channel", print):
            async with running(signals.run):
                await sending.wait()
        await keyspace.close()
        return len(asyncio.all_tasks())

    assert asyncio.run(scenario()) == 1


def test_a_match_that_a_restore_took_away_is_no_error_for_the_worker(embedded, caplog):
    server, lost = embedded.serve(worker=False), str(uuid4())

    async def attend():
        async with server.app[Clocks].sparing_others(lost):
            await server.app[Writer].submit(Order(lost, ExtendClocks(1)))

    server.call(attend())
    assert [line.levelno for line in caplog.records if lost in line.getMessage()] == [
        logging.WARNING
    ]


def test_a_finished_match_gives_up_its_room_in_memory(embedded):
    server = embedded.serve(worker=False)
    table, cache = Party(server), server.app[HotMatches].cache
    assert cache.get(table.id) is not None
    table.finish()
    assert cache.get(table.id) is None
