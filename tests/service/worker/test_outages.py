"""Each test measures an outage by a jump in time, far longer than any real pause of the test."""

from contextlib import ExitStack
from datetime import timedelta

import pytest

from projections.index.times import milliseconds
from projections.redis.keyspace import Keyspace
from service.bootstrap import bootstrap
from service.settings import Settings
from service.worker.clocks import Clocks
from service.worker.jobs import Worker
from tests.harness import Deployment, Party, eventually
from tests.harness.sittings import Time, deadline, entries, flush, serve, status
from tests.stores import Postgres, Redis

CLOCK = 600
OUTAGE = 7200
PATIENT = {"shortest_outage_seconds": 1000}


def assert_given_back(table, due, outages=1):
    eventually(lambda: len(entries(table, "SYSTEM")) >= outages)
    assert [entry["by"] for entry in entries(table)[2:]] == ["SYSTEM"] * outages
    given = deadline(table) - due
    assert abs(given - timedelta(seconds=OUTAGE * outages)) < timedelta(seconds=120)


def confirmed_until_now(deployment, time):
    now = milliseconds(time())
    eventually(lambda: deployment.sql("SELECT 1 FROM uptime WHERE until_ms >= ?", now))


def test_each_restart_is_given_back_once_and_then_the_clock_runs_out(deployment):
    time = Time()
    server = serve(deployment, time, **PATIENT)
    table = Party(server, clockSeconds=CLOCK)
    due = deadline(table)
    for outages in (1, 2):
        server.stop()
        time.jump(OUTAGE)
        server = serve(deployment, time, **PATIENT)
        table.move_to(server)
        assert_given_back(table, due, outages)
    flush(server)
    time.jump(CLOCK)
    eventually(lambda: entries(table, "CLOCK"))
    assert [entry["by"] for entry in entries(table)[2:]] == ["SYSTEM", "SYSTEM", "CLOCK"]
    assert table.audit()["findings"] == []


def test_time_is_given_back_before_a_timeout_even_if_the_sweep_never_ran(embedded, monkeypatch):
    async def killed(_):
        pass

    monkeypatch.setattr(Clocks, "give_back_after_outages", killed)
    time = Time()
    table = Party(serve(embedded, time, **PATIENT), clockSeconds=CLOCK)
    due = deadline(table)
    time.jump(OUTAGE)
    assert_given_back(table, due)


def test_without_a_worker_each_clock_gets_back_just_what_it_lost(cluster):
    time = Time()
    api = serve(cluster, time, worker=False, **PATIENT)
    time.jump(OUTAGE)
    tables = [Party(api, clockSeconds=CLOCK) for _ in range(5)]
    dues = [deadline(table) for table in tables]
    untimed = Party(api)
    time.jump(OUTAGE)
    for _ in range(2):
        serve(cluster, time, **PATIENT)
    for table, due in zip(tables, dues, strict=True):
        assert_given_back(table, due)
    assert entries(untimed, "SYSTEM") == []


def test_no_clock_runs_out_while_no_api_is_up(cluster):
    time = Time()
    api = serve(cluster, time, worker=False, **PATIENT)
    # Another deployment lends its event loop to a worker that serves no API.
    with Deployment(cluster.folder) as lender, ExitStack() as held:
        loop = lender.serve(worker=False)
        app = held.enter_context(_Entered(loop, bootstrap(api.app[Settings], now=time)))
        held.enter_context(_Entered(loop, app[Worker].working()))
        table = Party(api, clockSeconds=CLOCK)
        due = deadline(table)
        confirmed_until_now(cluster, time)
        api.stop()
        time.jump(OUTAGE)
        looks = time.looks
        eventually(lambda: time.looks > looks + 50)
        table.move_to(serve(cluster, time, worker=False, **PATIENT))
        assert_given_back(table, due)


class _Entered:
    def __init__(self, server, context):
        self._call, self._context = server.call, context

    def __enter__(self):
        return self._call(self._context.__aenter__())

    def __exit__(self, *_):
        self._call(self._context.__aexit__(None, None, None))


@pytest.mark.parametrize("store", ["postgres", "redis"])
def test_no_clock_runs_out_while_a_store_is_away(request, store, tmp_path):
    with Postgres(durable=False) if store == "postgres" else Redis() as own:
        stores = [own if n == store else request.getfixturevalue(n) for n in ("postgres", "redis")]
        with Deployment(tmp_path, *stores) as cluster:
            time = Time()
            server = serve(cluster, time, shortest_outage_seconds=OUTAGE - 100)
            table = Party(server, clockSeconds=CLOCK)
            due = deadline(table)
            own.stop()
            eventually(lambda: store == "postgres" or not server.app[Keyspace].is_up)
            for _ in range(2):  # Neither half alone would count, were the heart still beating.
                time.jump(OUTAGE / 2)
                looks = time.looks
                eventually(lambda: store == "postgres" or time.looks > looks + 6)  # noqa: B023
            own.start()
            eventually(lambda: cluster.sql("SELECT 1 FROM uptime WHERE number = 1"))
            assert_given_back(table, due)


def test_an_outage_does_not_count_toward_abandoning_a_match(embedded):
    time = Time()
    server = serve(embedded, time, unfilled_seconds=CLOCK, **PATIENT)
    older = Party(server, present=1)
    time.jump(CLOCK / 2)
    confirmed_until_now(embedded, time)
    newer = Party(server, present=1)
    time.jump(OUTAGE)
    confirmed_until_now(embedded, time)
    time.jump(CLOCK / 2 + 10)
    eventually(lambda: status(older) == "ABANDONED")
    assert status(newer) == "WAITING"


def test_outages_are_still_given_back_once_their_numbers_start_again(embedded):
    """As they do in a copied store, which has the log but not the uptime."""
    time = Time()
    server = serve(embedded, time, **PATIENT)
    table = Party(server, clockSeconds=CLOCK)
    due = deadline(table)
    time.jump(OUTAGE)
    assert_given_back(table, due)
    server.stop()
    embedded.sql("DELETE FROM uptime WHERE number = 0")
    embedded.sql("UPDATE uptime SET number = 0, since_ms = 1")
    time.jump(OUTAGE)
    table.move_to(serve(embedded, time, **PATIENT))
    assert_given_back(table, due, outages=2)
