"""1,000 unfinished matches beside 10,000 and 100,000 finished: recovery, memory and latency."""

import argparse
import os
import signal
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count

import redis

from bench import stored_matches as stored
from bench.stage import megabytes, milliseconds, spread, stores, timed_move
from domain.match import commands as cmd
from domain.values.events import Event
from tests.harness import Client, Deployment, Party, eventually
from tests.harness.deployment import ProcessServer

_GAME = "friends-forever"
_FIRST_UNFINISHED, _FIRST_PROBE = 10**7, 2 * 10**7
_PATIENT = {"unfilled_seconds": 10**6, "lobby_seconds": 10**6}
_SEARCH = """query($filter: MatchFilter) {
    matches(filter: $filter, first: 4) { nodes { matchId status createdAt } } }"""
_LISTS = f"""{{ myMatches(first: 20) {{ nodes {{ matchId status }} }}
    leaderboard(game: "{_GAME}", first: 20) {{ nodes {{ __typename }} }} }}"""

_probes = count(_FIRST_PROBE, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--finished", type=int, nargs=2, default=[10_000, 100_000])
    parser.add_argument("--unfinished", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with ExitStack() as held:
        clusters = [held.enter_context(stores()) for _ in range(2)]
        for cluster in clusters:
            (cluster.folder / "embedded").mkdir()
        embedded = [held.enter_context(Deployment(one.folder / "embedded")) for one in clusters]
        _fill([*clusters, *embedded], options.finished, options.unfinished)
        _after_a_flush(clusters, options.rounds)
        _after_a_start(embedded, options.rounds)
        for name, pair in (("Postgres", clusters), ("Embedded", embedded)):
            _searches(name, pair)
        _play(clusters)
        for name, deployment in (("Postgres", clusters[1]), ("Embedded", embedded[1])):
            print(f"{name}, start-up to the first move: {_first_move(deployment):.1f} s")


def _fill(deployments: list[Deployment], finished: list[int], unfinished: int) -> None:
    """The small and the large alternate in `deployments`."""
    for deployment in deployments:
        deployment.settings |= _PATIENT
        deployment.run("migrate").check_returncode()
    stored.store_editions(deployments)
    stored.store_matches(deployments, range(finished[0]), stored.short_and_finished)
    stored.store_matches(deployments[1::2], range(*finished), stored.short_and_finished)
    numbers = range(_FIRST_UNFINISHED, _FIRST_UNFINISHED + unfinished)
    stored.store_matches(deployments, numbers, _unfinished)
    for deployment, size in zip(deployments, finished * 2, strict=True):
        started = time.monotonic()
        deployment.run("rebuild", seconds=3600).check_returncode()
        kind = "Postgres" if deployment.postgres else "Embedded"
        print(f"{kind}, indexing {size:,} finished matches: {time.monotonic() - started:.0f} s")
        if deployment.postgres:
            deployment.sql("VACUUM ANALYZE")


def _unfinished(number: int) -> Iterator[Event]:
    """A fifth wait in the lobby. The others are 40 entries into a match with a clock."""
    opening = cmd.CreateMatch("glamour", 2, cmd.Visibility.PUBLIC, clock_seconds=86_400)
    players = stored.random_players(number, 2 if number % 5 else 1)
    return stored.played(number, opening, players, entries=40)


def _probe(number: int) -> Iterator[Event]:
    """A match that awaits a bot, or for an odd number one whose clock has run out."""
    first, second = stored.random_players(number, 2)
    seats, clock = ((first, second), 60) if number % 2 else ((None, second), None)
    opening = cmd.ArrangeMatch(_GAME, 2, players=seats, first_seat=0, clock_seconds=clock)
    return stored.played(
        number, opening, [], entries=1, at=datetime.now(UTC) - timedelta(seconds=70)
    )


def _seconds_until_back(
    deployment: Deployment, reader: Client, start: Callable[[], object]
) -> float:
    """From `start` until the lobby answers, a bot has moved and a clock has run out."""
    first = next(_probes)
    stored.store_matches([deployment], range(first, first + 2), _probe)
    started = time.monotonic()
    start()
    moved = "SELECT 1 FROM stored_events WHERE originator_id = ? AND originator_version = 2"
    for number in (first, first + 1):
        eventually(partial(deployment.sql, moved, f"match:{stored.match_id(number)}"), 600)
    lobby = "{ lobby(first: 1) { nodes { matchId } } }"
    assert eventually(lambda: reader.post(lobby).json()["data"], 600)["lobby"]["nodes"]
    return time.monotonic() - started


def _settled(deployment: Deployment) -> ProcessServer:
    """The time before a first start counts as an outage, which every clock is given back."""
    server = deployment.spawn()
    time.sleep(15)
    return server


def _after_a_flush(clusters: list[Deployment], rounds: int) -> None:
    seconds: list[list[float]] = []
    memory: list[list[float]] = []
    for cluster in clusters:
        server = _settled(cluster)
        reader, process = server.guest(), server.process

        with closing(redis.Redis.from_url(cluster.redis.url, protocol=2)) as store:

            def flush(store: redis.Redis = store, pid: int = process.pid) -> None:
                store.flushall()
                os.kill(pid, signal.SIGCONT)

            seconds.append([])
            memory.append([])
            for _ in range(rounds):
                process.send_signal(signal.SIGSTOP)  # It must not see the probes before the flush.
                seconds[-1].append(_seconds_until_back(cluster, reader, flush))
                memory[-1].append(sum(map(store.memory_usage, store.scan_iter(count=1000))) / 1e6)
        server.stop()
    _compare("After a Redis flush, seconds", seconds)
    _compare("Redis's keys then, MB", memory)


def _after_a_start(embedded: list[Deployment], rounds: int) -> None:
    seconds: list[list[float]] = [[], []]
    memory: list[list[float]] = [[], []]
    for side, deployment in enumerate(embedded):
        server = _settled(deployment)
        reader = server.guest()
        for _ in range(rounds):
            server.stop()
            seconds[side].append(_seconds_until_back(deployment, reader, server.start))
            memory[side].append(megabytes(server))
        server.stop()
    _compare("After an embedded start, seconds", seconds)
    _compare("The process then, MB", memory)


def _searches(name: str, deployments: list[Deployment]) -> None:
    """Requests alternate between the two, so that both meet the same machine."""
    servers = [deployment.spawn() for deployment in deployments]
    tokens = [one.run("token", "--role", "service").stdout.split()[0] for one in deployments]
    clients = [Client(server, token, None) for server, token in zip(servers, tokens, strict=True)]
    early = clients[0].ask(_SEARCH, filter={"reference": "100"})["matches"]["nodes"][0]["createdAt"]
    busy = deployments[0].sql(
        "SELECT player FROM index_seats WHERE status = 'FINISHED' GROUP BY 1 ORDER BY count(*) DESC"
    )[0][0]
    for title, wanted in {
        "status": {"status": "FINISHED"},
        "game and status": {"game": "glamour", "status": "WAITING"},
        "player and status": {"playerId": busy, "status": "FINISHED"},
        "group and game": {"group": "group-3", "game": _GAME},
        "reference": {"reference": "100"},
        "date": {"createdBefore": early},
    }.items():
        times: list[list[float]] = [[], []]
        for side in [0, 1] * 100:
            times[side].append(milliseconds(partial(clients[side].ask, _SEARCH, filter=wanted)))
        _compare(f"{name}, a page by {title}, ms", times)
    for server in servers:
        server.stop()


def _play(clusters: list[Deployment]) -> None:
    servers = [cluster.spawn() for cluster in clusters]
    times: dict[str, list[list[float]]] = {name: [[], []] for name in ("move", "match", "lists")}
    for _ in range(10):
        tables = [Party(server, seats=4) for server in servers]
        for side, table in [*enumerate(tables)] * 15:
            times["move"][side].append(timed_move(table))
            times["match"][side].append(milliseconds(partial(table.host.match, table.id)))
        for side, table in [*enumerate(tables)] * 10:
            times["lists"][side].append(milliseconds(partial(table.host.ask, _LISTS)))
    for name, sides in times.items():
        _compare(f"Postgres, {name}, ms", sides)
    for server in servers:
        server.stop()


def _first_move(deployment: Deployment) -> float:
    server = deployment.spawn()
    table = Party(server)
    server.stop()
    started = time.monotonic()
    server.start()
    table.play()
    seconds = time.monotonic() - started
    server.stop()
    return seconds


def _compare(title: str, sides: list[list[float]]) -> None:
    few, many = map(statistics.median, sides)
    print(f"{title}: {spread(sides[0], 2)} against {spread(sides[1], 2)}, x{many / few:.2f}")


if __name__ == "__main__":
    main()
