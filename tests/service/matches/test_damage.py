"""What is wrong with one stream stays with it, and is named."""

import asyncio
from uuid import uuid4

import pytest

from domain.match.chain import match_stream
from domain.streams.match_companions import InviteIssued
from domain.values.errors import Refusal
from projections.copies.streams import StreamCopies
from service.store.log import Log
from service.store.streams import Streams
from tests.harness import Party, eventually, refused
from tests.harness.sittings import ENTRIES, entries, flush, serve, with_bots

WHERE = "WHERE originator_id = ? AND originator_version = ?"


def invite(stream, version):
    return InviteIssued(stream=stream, version=version, match_id=str(uuid4()))


def garble(deployment, table, version):
    statement = f"UPDATE stored_events SET state = ? {WHERE}"
    deployment.tamper(statement, b'{"topic": "match.entry"}', match_stream(table.id), version)


def test_a_change_to_a_stream_with_a_gap_fails_rather_than_trying_for_ever(embedded):
    server = embedded.serve(worker=False)

    async def decide(events):
        return [invite("invite:gap", len(events) + 1)]

    for _ in range(3):
        server.call(server.app[Streams].change("invite:gap", decide))
    embedded.tamper(f"DELETE FROM stored_events {WHERE}", "invite:gap", 2)
    with pytest.raises(Refusal, match="damaged"):
        server.call(asyncio.wait_for(server.app[Streams].change("invite:gap", decide), 30))


def test_an_event_that_postgres_cannot_take_fails_alone(cluster):
    server = cluster.serve(worker=False)
    with_nul = invite("invite:\0", 1)

    async def append_together():
        appends = [[invite("invite:a", 1)], [with_nul], [invite("invite:b", 1)]]
        return await asyncio.gather(*map(server.app[Log].append, appends), return_exceptions=True)

    failed = [isinstance(outcome, Exception) for outcome in server.call(append_together())]
    assert failed == [False, True, False]


def test_a_subscriber_is_told_that_her_match_is_damaged(embedded):
    server = embedded.serve(worker=False)
    table = Party(server).play()
    with table.host.follow(table.id, afterVersion=2) as updates:
        next(updates)
        garble(embedded, table, 3)
        flush(server)
        with refused("INTERNAL") as refusal:
            next(updates)
    assert "entry 3" in refusal.value.message


def test_a_page_of_entries_names_the_damage(embedded, monkeypatch):
    async def miss(*_):
        return None

    server = embedded.serve(worker=False)
    table = Party(server).play(2)
    garble(embedded, table, 3)
    monkeypatch.setattr(server.app[StreamCopies], "events", miss)
    with refused("INTERNAL") as refusal:
        table.host.match(table.id, ENTRIES)
    assert "entry 3" in refusal.value.message


def test_bots_find_their_turns_in_a_log_that_holds_a_damaged_entry(embedded):
    first = serve(embedded, worker=False)
    table = with_bots(first, "bids", 2)
    garble(embedded, Party(first), 2)
    first.stop()
    table.move_to(serve(embedded))
    eventually(lambda: entries(table, "BOT"))
