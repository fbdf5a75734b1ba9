"""The server's CPU for a move when it is signed or crosses processes, and moves with a standby."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue

import psycopg

from bench.stage import costed_moves, spread, stores
from tests.harness import Deployment, eventually

ROUNDS = 5
LOAD = {"tables": 32, "matches": 3}
STANDBY_SECONDS_AWAY = 0.002


def main() -> None:
    with stores() as deployment:
        servers = [deployment.spawn(), deployment.spawn("serve", "--no-worker")]
        _alternate(
            {
                "Unsigned, one process": {"servers": servers[:1]},
                "Signed": {"servers": servers[:1], "signed": True},
                "Seats on two processes": {"servers": servers},
            }
        )
        servers += [deployment.spawn("serve", "--no-worker") for _ in range(2)]
        _alternate({"Seats on four processes": {"servers": servers}})
        with _distant_standby(deployment):
            _alternate(
                {
                    "One process, and a standby": {"servers": servers[:1]},
                    "Four processes, and a standby": {"servers": servers},
                }
            )


def _alternate(setups: dict[str, dict[str, object]]) -> None:
    rounds: dict[str, list[dict[str, float]]] = {name: [] for name in setups}
    for setup in setups.values():
        costed_moves(**setup, tables=32, matches=1)  # Warms the caches.
    for _ in range(ROUNDS):
        for name, setup in setups.items():
            rounds[name].append(costed_moves(**setup, **LOAD))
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
