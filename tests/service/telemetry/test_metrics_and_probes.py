from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from projections.redis import signals
from projections.redis.signals import Signals
from service.players.subscriptions import Subscriptions
from service.store.database import Database
from tests.harness import Deployment, Party, eventually, refused
from tests.harness.scraping import moves_counted, samples
from tests.stores import Postgres, Redis, free_port


def test_metrics_count_moves_refusals_and_subscriptions(server):
    table = Party(server)
    before, moves = samples(server), moves_counted(server)
    with table.host.follow(table.id, afterVersion=0) as updates, refused("ILLEGAL_MOVE"):
        next(updates)
        table.play(3)
        during = samples(server)
        table.mover.command("play", matchId=table.id, move="fly")
    after, illegal = samples(server), ("fairtable_refusals_total", "ILLEGAL_MOVE")
    assert moves_counted(server) == moves + 3
    assert after[illegal] == before[illegal] + 1
    assert during["fairtable_subscriptions",] == before["fairtable_subscriptions",] + 1
    assert after["fairtable_store_up", server.app[Database].dialect] == 1


def test_no_path_makes_a_label_of_its_own(server):
    table = Party(server)
    for path in ("/made-up", "/v1/made-up", f"/v1/matches/{table.id}"):
        server.http.get(path, headers=table.host.headers)
    timed = "fairtable_http_request_seconds_count"
    routes = [key[1] for key in samples(server) if key[0] == timed]
    assert "/graphql" in routes
    assert any(route.startswith("/v1/matches/{") for route in routes)
    assert [route for route in routes if "made-up" in route or table.id in route] == []


@pytest.mark.parametrize("command", ["serve", "worker"])
def test_the_metrics_port_serves_metrics_and_nothing_else(cluster, command):
    process = cluster.spawn(command, metrics_port=(port := free_port()))
    url = f"http://127.0.0.1:{port}"
    assert samples(process)["fairtable_store_up", "redis"] == 1
    assert process.http.get("/metrics").status_code == 404
    assert httpx.get(f"{url}/readyz", trust_env=False, timeout=30).status_code == 404


def test_by_default_metrics_are_on_a_workers_port_and_not_on_the_apis(cluster):
    assert cluster.serve().http.get("/metrics").status_code == 404
    assert "fairtable_store_up" in cluster.spawn("worker").http.get("/metrics").text


def test_readiness_follows_postgres_and_liveness_neither_store(tmp_path):
    with (
        Postgres(durable=False) as postgres,
        Redis() as redis,
        Deployment(tmp_path, postgres, redis) as deployment,
    ):
        process = deployment.spawn(metrics_port=free_port())

        def state():
            probes = [process.http.get(path).status_code for path in ("/healthz", "/readyz")]
            found = samples(process)
            return *probes, *(found["fairtable_store_up", name] for name in ("postgres", "redis"))

        redis.kill()
        eventually(lambda: state() == (200, 200, 1, 0))
        postgres.stop()
        eventually(lambda: state() == (200, 503, 0, 0), seconds=60)
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda store: store.start(), (postgres, redis)))
        eventually(lambda: state() == (200, 200, 1, 1), seconds=60)


def test_a_draining_server_is_alive_but_not_ready(embedded):
    server = embedded.serve()
    server.app[Subscriptions].drain()
    assert [server.http.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]


def test_a_signal_connection_that_has_gone_silent_is_replaced(postgres, tmp_path, monkeypatch):
    monkeypatch.setattr(signals, "_PING_SECONDS", 0.1)
    with Redis() as redis, Deployment(tmp_path, postgres, redis) as deployment:
        app, connections = deployment.serve(worker=False).app, []
        listen = app[Signals]._listen
        monkeypatch.setattr(app[Signals], "_listen", lambda: connections.append(1) or listen())
        redis.freeze()
        eventually(lambda: connections)
        redis.thaw()
