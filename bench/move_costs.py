"""The server's CPU for a move on one process and on four, without and with a standby."""

import argparse
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue

import psycopg

from bench.stage import costed_moves, spread, stores
from tests.harness import Deployment, eventually
from tests.harness.deployment import ProcessServer

LOAD = {"tables": 32, "matches": 2}
STANDBY_SECONDS_AWAY = 0.002


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    count = parser.parse_args().rounds
    with stores() as deployment:
        servers = [
            deployment.spawn(),
            *(deployment.spawn("serve", "--no-worker") for _ in range(3)),
        ]
        setups = {"One process": servers[:1], "Four processes": servers}
        _alternate(setups, count)
        with _distant_standby(deployment):
            _alternate({f"{name}, and a standby": some for name, some in setups.items()}, count)


def _alternate(setups: dict[str, list[ProcessServer]], count: int) -> None:
    rounds: dict[str, list[dict[str, float]]] = {name: [] for name in setups}
    for servers in setups.values():
        costed_moves(servers, tables=32, matches=1)  # Warms the caches.
    for _ in range(count):
        for name, servers in setups.items():
            rounds[name].append(costed_moves(servers, **LOAD))
    first = next(iter(rounds.values()))
    for name, results in rounds.items():
        rate, p99, cpu = (spread([one[key] for one in results]) for key in ("rate", "p99", "cpu"))
        ratios = [one["cpu"] / base["cpu"] for one, base in zip(results, first, strict=True)]
        ratio = "" if results is first else f", x {spread(ratios, 2)}"
        print(f"{name}: {rate} moves/s, p99 {p99} ms, {cpu} µs of CPU a move{ratio}", flush=True)


@contextmanager
def _distant_standby(deployment: Deployment) -> Iterator[None]:
    """Every commit waits for a standby that gets the primary's bytes late."""
    primary = deployment.postgres
    with primary.standby() as standby, socket.create_server(("127.0.0.1", 0)) as relay:
        threading.Thread(target=_relay, args=(relay, primary.port), daemon=True).start()
        source = f"host=127.0.0.1 port={relay.getsockname()[1]} user=postgres application_name=far"
        with psycopg.connect(standby.url, autocommit=True) as connection:
            connection.execute(f"ALTER SYSTEM SET primary_conninfo = '{source}'")
            connection.execute("SELECT pg_reload_conf()")
        deployment.sql("ALTER SYSTEM SET synchronous_standby_names = 'far'")
        deployment.sql("SELECT pg_reload_conf()")
        waited_for = "SELECT 1 FROM pg_stat_replication WHERE sync_state = 'sync'"
        eventually(lambda: deployment.sql(waited_for))
        yield
        primary.require_standby(False)


def _relay(listener: socket.socket, port: int) -> None:
    standby, _ = listener.accept()
    primary = socket.create_connection(("127.0.0.1", port))
    for source, target, delay in ((standby, primary, 0), (primary, standby, STANDBY_SECONDS_AWAY)):
        target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        on_the_way: SimpleQueue[tuple[float, bytes]] = SimpleQueue()
        threading.Thread(target=_take, args=(source, on_the_way, delay), daemon=True).start()
        threading.Thread(target=_deliver, args=(on_the_way, target), daemon=True).start()


def _take(source: socket.socket, on_the_way: SimpleQueue, delay: float) -> None:
    with suppress(OSError):
        while chunk := source.recv(1 << 20):
            on_the_way.put((time.perf_counter() + delay, chunk))


def _deliver(on_the_way: SimpleQueue, target: socket.socket) -> None:
    with suppress(OSError):
        while True:
            due, chunk = on_the_way.get()
            time.sleep(max(due - time.perf_counter(), 0))
            target.sendall(chunk)


if __name__ == "__main__":
    main()
