import asyncio
import json
import sqlite3
from contextlib import closing

import psycopg
import pytest
import uvloop
from msgspec.structs import replace

from domain.match.chain import match_stream
from domain.streams.match_companions import InviteIssued
from domain.streams.topics import decode_event
from service.store.database import Database, DatabaseThreads
from service.store.drivers.postgres import Postgres
from service.store.log import Conflict, Log
from tests.harness import Party

REFUSED = (sqlite3.DatabaseError, psycopg.IntegrityError)


MISHAPS = {
    "its idle connection was ended": [
        """SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
        WHERE datname = current_database() AND pid <> pg_backend_pid()"""
    ],
    "an error that follows the rows": [
        "CREATE SEQUENCE tries",
        """CREATE FUNCTION fail_once() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF nextval('tries') = 1 THEN RAISE serialization_failure; END IF;
            RETURN NULL; END $$""",
        """CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON stored_events INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION fail_once()""",
    ],
}


def invite(code, version=1, match_id="first"):
    return InviteIssued(stream=f"invite:{code}", version=version, match_id=match_id)


def test_the_database_refuses_to_rewrite_the_log(server):
    Party(server)
    statements = ["UPDATE stored_events SET topic = 'x'", "DELETE FROM stored_events"]
    if server.deployment.postgres:
        statements.append("TRUNCATE stored_events")
    else:
        statements.append("INSERT OR REPLACE INTO stored_events SELECT * FROM stored_events")
    for statement in statements:
        with pytest.raises(REFUSED, match="append-only"):
            server.deployment.sql(statement)


@pytest.mark.parametrize("fault", ["missing", "another hash"])
def test_the_database_refuses_an_entry_that_does_not_follow_its_predecessor(server, fault):
    table = Party(server)
    last = decode_event(server.call(server.app[Log].stored(match_stream(table.id)))[-1].state)
    changes = {"version": 4, "previous": last.hash} if fault == "missing" else {"version": 3}
    with pytest.raises(Conflict):
        server.call(server.app[Log].append([replace(last, **changes)]))
    assert table.play().audit()["ok"]


@pytest.mark.parametrize("separators", [(",", ":"), (", ", ": ")])
def test_only_an_entrys_own_previous_counts_however_it_is_laid_out(server, separators):
    stream = match_stream(Party(server).id)
    last = json.loads(server.call(server.app[Log].stored(stream))[-1].state)

    def insert(previous):
        entry = last | {"version": 3, "previous": previous, "body": {"previous": last["hash"]}}
        row = (stream, 3, "match.entry", json.dumps(entry, separators=separators).encode())
        server.deployment.sql("INSERT INTO stored_events VALUES (?, ?, ?, ?)", *row)

    for wrong in (last["previous"], last["hash"] + "0", last["hash"][:-1], ""):
        with pytest.raises(REFUSED, match="does not follow"):
            insert(wrong)
    insert(last["hash"])
    assert len(server.call(server.app[Log].stored(stream))) == 3


def test_the_tail_is_read_as_the_library_reads_it(server):
    Party(server).play()
    recorder = server.app[Database].recorder
    tail = server.call(server.app[Log].tail(2, 5))
    assert len(tail) > 2
    assert tail == recorder.select_notifications(1, 5, inclusive_of_start=False)


def test_one_conflict_does_not_fail_the_rest_of_its_group(server):
    async def append_together():
        await server.app[Log].append([invite("taken")])
        appends = [[invite(f"free-{n}")] for n in range(9)]
        appends[4] = [invite("with-taken"), invite("taken", match_id="second")]
        return await asyncio.gather(*map(server.app[Log].append, appends), return_exceptions=True)

    outcomes = server.call(append_together())
    assert [isinstance(outcome, Conflict) for outcome in outcomes] == [n == 4 for n in range(9)]
    assert server.call(server.app[Log].stored("invite:with-taken")) == []


def test_a_commit_that_is_sent_twice_is_no_conflict(server):
    assert len(server.call(server.app[Log].append([invite("twice")]))) == 1
    assert server.call(server.app[Log].append([invite("twice")])) == []


def test_a_group_larger_than_a_socket_takes_at_once_commits(cluster):
    server = cluster.serve(worker=False)
    log, events = server.app[Log], [invite(n, match_id="x" * 100_000) for n in range(100)]
    committed = server.call(log.append(events))
    assert committed == server.call(log.tail(committed[0].id, 100))


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_commit_is_tried_again_after(cluster, mishap):
    cluster.run("migrate").check_returncode()

    async def append():
        with (
            closing(Postgres(cluster.database_url, 2)) as database,
            closing(DatabaseThreads(1, "read")) as readers,
        ):
            log = Log(database, readers)
            await log.append([invite("early")])
            for statement in MISHAPS[mishap]:
                cluster.sql(statement)
            committed = await log.append([invite("late")])
            await log.close()
            return committed

    assert len(uvloop.run(append())) == 1


def test_events_are_plain_json_under_explicit_topics(server):
    Party(server).play()
    for topic, state in server.deployment.sql("SELECT topic, state FROM stored_events"):
        event = json.loads(bytes(state))
        assert (event["topic"], event["format"]) == (topic, 3)
        assert "domain." not in bytes(state).decode()


def test_a_tailing_reader_misses_nothing_while_replicas_append(cluster):
    writers = [cluster.serve(worker=False) for _ in range(3)]

    async def write(number, server):
        for n in range(150):
            await server.app[Log].append([invite(f"{number}-{n}")])

    writing = [server.begin(write(number, server)) for number, server in enumerate(writers)]
    seen, start, finished = set(), 0, False
    while not finished:
        finished = all(future.done() for future in writing)
        page = writers[0].call(writers[0].app[Log].tail(start, 1000))
        seen |= {event.originator_id for event in page if event.topic == "invite.issued"}
        start = page[-1].id + 1 if page else start
    assert len(seen) == 450


def test_an_event_without_a_format_is_of_format_1():
    stored = b'{"topic":"server.secret","stream":"server:secret","version":1,"secret":"00"}'
    assert decode_event(stored).format == 1
