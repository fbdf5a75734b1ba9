"""A Postgres that answers queries and takes no commits, with a real synchronous standby."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from threading import Event

import pytest
from psycopg.conninfo import conninfo_to_dict

from domain.streams.match_companions import InviteIssued
from service.store import database
from service.store.database import DatabaseUnavailable
from service.store.drivers.postgres_connections import options_for
from service.store.log import Log
from service.store.rows.text_rows import TextRow, TextRows
from service.store.stream_ends import StreamEnds
from service.store.streams import Streams
from service.store.writability import Writability
from tests.faults import blocking
from tests.faults.blocking import backends
from tests.harness import ApiError, Deployment, Party, eventually, refused
from tests.harness.scraping import samples
from tests.harness.sittings import Time, deadline, serve
from tests.service.worker.test_outages import CLOCK, OUTAGE, assert_given_back
from tests.stores import PgBouncer, Postgres
from tests.stores.postgres import accepts_connections

AWAITS_STANDBY = "wait_event = 'SyncRep'"
APPEND_AWAITS_STANDBY = f"{AWAITS_STANDBY} AND query ~ 'append_events'"


@pytest.fixture(scope="module")
def primary():
    with Postgres() as server, server.standby() as server.follower:
        server.require_standby()
        yield server


@pytest.fixture
def replicated(primary, redis, tmp_path):
    with Deployment(tmp_path, primary, redis) as deployment:
        yield deployment


@pytest.fixture
def impatient(monkeypatch):
    """Call it once the server is up, so that the test waits less for each refusal."""
    return partial(monkeypatch.setattr, database, "PATIENCE_SECONDS", 0.6)


def blocked(deployment, how):
    if how == "standby_lost":
        return blocking.standby_lost(deployment.postgres.follower)
    return getattr(blocking, how)(deployment)


def is_writable(server):
    return server.call(server.app[Writability].check())


def accepted(command):
    try:
        return command()
    except ApiError as error:
        assert error.code == "UNAVAILABLE"


@pytest.mark.parametrize("how", ["log_locked", "read_only", "standby_lost"])
def test_time_without_commits_is_reported_and_given_back(replicated, how, impatient, monkeypatch):
    clock = Time()
    server = serve(replicated, clock, shortest_outage_seconds=OUTAGE - 100)
    table = Party(server, clockSeconds=CLOCK)
    due = deadline(table)
    impatient()
    with blocked(replicated, how):
        eventually(lambda: samples(server)["fairtable_store_writable", "postgres"] == 0)
        for _ in range(2):  # Neither half alone would count, were the heart still beating.
            clock.jump(OUTAGE / 2)
            time.sleep(0.7)
        eventually(lambda: server.http.get("/readyz").is_success)
        assert deadline(table) == due
        monkeypatch.undo()
    assert_given_back(table, due)
    eventually(lambda: samples(server)["fairtable_store_writable", "postgres"] == 1)


def test_a_full_disk_that_one_replica_meets_is_known_to_an_idle_one(replicated, impatient):
    busy, idle = replicated.serve(worker=False), replicated.serve(worker=False)
    table, rows = Party(busy), replicated.stored_rows()
    impatient()
    with blocking.disk_full(replicated):
        with refused("UNAVAILABLE"):
            table.play()
        eventually(lambda: not is_writable(idle) and not is_writable(busy))
    eventually(lambda: is_writable(idle) and is_writable(busy))
    assert replicated.stored_rows() == rows


def test_a_rehearsal_under_way_does_not_hide_a_full_disk(replicated, monkeypatch):
    server = replicated.serve(worker=False)
    table, log = Party(server), server.app[Log]
    rehearse, has_begun, may_end = server.app[database.Database].rehearse_append, Event(), Event()

    def slowly(*, with_rows):
        rehearse(with_rows=with_rows)
        has_begun.set()
        may_end.wait(30)

    monkeypatch.setattr(server.app[database.Database], "rehearse_append", slowly)
    with blocking.disk_full(replicated):
        assert has_begun.wait(30)
        with refused("UNAVAILABLE"):
            table.play()
        may_end.set()
        with pytest.raises(DatabaseUnavailable):
            server.call(log.rehearse(with_rows=False))


@pytest.mark.parametrize(
    ("how", "pooled"), [("log_locked", False), ("standby_lost", False), ("standby_lost", True)]
)
def test_work_that_is_given_up_leaves_no_backend_waiting(
    replicated, how, pooled, impatient, monkeypatch
):
    usual = database.PATIENCE_SECONDS
    patient = partial(monkeypatch.setattr, database, "PATIENCE_SECONDS", usual)
    with PgBouncer(replicated.postgres) if pooled else nullcontext() as bouncer:
        url = bouncer.url_for(replicated.database_url) if pooled else replicated.database_url
        server = replicated.serve(worker=False, database_url=url)
        log, texts = server.app[Log], server.app[TextRows]
        impatient()
        with blocked(replicated, how):
            for number in range(3):
                impatient()
                event = InviteIssued(stream=f"invite:{number}", version=1, match_id="any")
                words = texts.insert(TextRow.salted(f"player-{number}", "Words"), "match:1", 1)
                if how == "standby_lost":
                    words = server.begin(words)
                with pytest.raises(DatabaseUnavailable):
                    server.call(log.append([event]))
                if how == "standby_lost":
                    assert words.exception()
                else:  # A locked log holds no words up, but a slow machine may.
                    patient()
                    server.call(words)
            waiting = f"state = 'active' AND query_start < to_timestamp({time.time()})"
            # One append may stay. It keeps its entry from readers until the standby has it.
            eventually(
                lambda: not backends(replicated, f"{waiting} AND NOT ({APPEND_AWAITS_STANDBY})")
            )
            assert len(backends(replicated, waiting)) <= 1
            patient()
            assert server.call(log.stored("invite:0")) == []
        server.stop()


@pytest.mark.parametrize("ending", ["pg_terminate_backend", "pg_cancel_backend"])
def test_no_receipt_is_given_for_a_move_that_no_standby_holds(replicated, ending, monkeypatch):
    async def always(_):
        return True

    monkeypatch.setattr(Writability, "check", always)  # So that the move is first to wait.
    table = Party(replicated.serve(worker=False))
    move = table.choose(table.mover) | {"commandId": "once"}
    play = partial(table.mover.command, "play", **move)
    with blocked(replicated, "standby_lost"), ThreadPoolExecutor() as pool:
        first = pool.submit(play)
        (pid,) = eventually(lambda: backends(replicated, APPEND_AWAITS_STANDBY))
        replicated.sql(f"SELECT {ending}({pid})")
        with refused("UNAVAILABLE"):
            first.result()
        assert replicated.sql("SELECT 1 FROM stored_events WHERE originator_version = 3")
        monkeypatch.setattr(database, "PATIENCE_SECONDS", 0.6)
        with refused("UNAVAILABLE"):
            play()
    assert eventually(lambda: accepted(play))["entry"]["version"] == 3


def test_a_change_that_is_found_made_waits_for_the_standby_too(replicated, impatient):
    async def nothing_to_add(_):
        return []

    server = replicated.serve(worker=False)
    impatient()
    with blocked(replicated, "standby_lost"), pytest.raises(DatabaseUnavailable):
        server.call(server.app[Streams].change("server:keys", nothing_to_add))


def test_a_url_whose_first_host_is_a_standby_leads_to_the_primary(replicated):
    primary, name = replicated.postgres, replicated.database_url.rpartition("/")[2]
    hosts = f"127.0.0.1:{primary.follower.port},127.0.0.1:{primary.port}"
    copy = f"postgresql://postgres@127.0.0.1:{primary.follower.port}/{name}"
    eventually(lambda: accepts_connections(copy))
    table = Party(replicated.serve(database_url=f"postgresql://postgres@{hosts}/{name}"))
    assert table.play(2).audit()["ok"]


def test_the_urls_own_options_win_over_our_defaults():
    assert options_for("postgresql://db/games")["connect_timeout"] == 2
    own = "postgresql://one,two/games?connect_timeout=15&target_session_attrs=read-write"
    given = conninfo_to_dict(own) | options_for(own)
    assert (given["connect_timeout"], given["target_session_attrs"]) == ("15", "read-write")


@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_a_restart_shows_no_entry_that_no_standby_holds(redis, tmp_path, monkeypatch, ending):
    async def always(_):
        return True

    monkeypatch.setattr(Writability, "check", always)  # So that the move is first to wait.
    with (
        Postgres() as primary,
        primary.standby() as standby,
        Deployment(tmp_path, primary, redis) as deployment,
    ):
        primary.require_standby()
        table = Party(server := deployment.serve())
        play = partial(table.mover.command, "play", **table.choose(table.mover), commandId="once")
        standby.kill()
        with refused("UNAVAILABLE"):
            play()
        monkeypatch.setattr(database, "PATIENCE_SECONDS", 1.0)
        getattr(primary, ending)()
        primary.start()
        assert deployment.sql("SELECT 1 FROM stored_events WHERE originator_version = 3")
        stream = f"match:{table.id}"
        log, ends = server.app[Log], server.app[StreamEnds]
        for read in (log.stored(stream), log.tail(0, 100), ends.whole([stream])):
            with pytest.raises(DatabaseUnavailable):
                server.call(read)
        assert table.host.match(table.id, "version") == {"version": 2}
        standby.start()
        eventually(lambda: table.host.match(table.id, "version") == {"version": 3}, seconds=60)
        assert eventually(lambda: accepted(play))["entry"]["version"] == 3
