"""The dearest requests within the limits: how long each holds the event loop, and its price."""

import argparse
import asyncio
import gc
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from random import Random

from graphql import get_introspection_query

from bench import stored_matches as stored
from bench.stage import stores
from domain.match import commands as cmd
from domain.values.events import Event
from service.limits.rates import Rates
from service.server.memory import settle_memory
from tests.harness import Client, Deployment, eventually

_EFFECTS = "effects { __typename text }"
_LEAVES = """matchId version hash status damaged createdAt updatedAt hostSeat firstSeat rated group
    arranged reference visibility awaitEntropy clockSeconds onTimeout seedCommitment rulesVersion
    editionHash rematchOf signed publicDigest takesWords mySeat""".split()  # noqa: SIM905


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=500, help="of Glamour, all one player's")
    parser.add_argument("--embedded", action="store_true")
    options = parser.parse_args()
    with ExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory()))
        deployment = held.enter_context(Deployment(folder) if options.embedded else stores())
        server = deployment.serve()
        her = server.guest()
        stored.store_editions([deployment])
        stored.store_matches([deployment], range(options.matches), partial(_match, her.id))
        eventually(lambda: her.post("{ myResults { __typename } }").json()["data"], 600)
        eventually(lambda: her.post("{ myMatches { __typename } }").json()["data"], 600)
        settle_memory()
        print("The loop's longest round, in CPU time and by the clock; all CPU time; the price")
        for title, request in _requests(her).items():
            print(f"{title}: {_measured(server, request)}", flush=True)


def _match(player: str, number: int) -> Iterator[Event]:
    players = [player, *stored.random_players(number, 3)]
    return stored.played(number, cmd.CreateMatch("glamour", 4), players)


def _requests(her: Client) -> dict[str, Callable[[], object]]:
    def ask(query: str) -> None:
        reply = her.post(query).content
        assert b'"errors"' not in reply, reply[:300]

    def aliases(count: int, field: str) -> str:
        return " ".join(f"a{number}: {field}" for number in range(count))

    def mine(selection: str) -> str:
        return f"{{ myMatches(first: 500) {{ nodes {{ {selection} }} }} }}"

    match = f'match(id: "{stored.match_id(0)}"'

    def of_match(selection: str) -> str:
        return f"{{ {match}) {{ {selection} }} }}"

    def entries(first: int, selection: str) -> str:
        return f"entries(first: {first}) {{ nodes {{ {selection} }} }}"

    def unlike(number: int) -> str:
        return f"a{number}: {match}) {{ {' '.join(Random(number).sample(_LEAVES, 20))} }}"

    queries = {
        "500 summaries": mine("matchId status"),
        "500 summaries with names": mine("voided seats { player { name } }"),
        "500 tables": mine("scores table { __typename }"),
        "500 pages of entries": mine(entries(20, f"version {_EFFECTS}")),
        "200 earlier versions": f"{{ {aliases(200, match + ', version: 60) { scores }')} }}",
        "20 whole logs": of_match(aliases(20, entries(500, _EFFECTS))),
        "200 aliases of effects": of_match(entries(100, aliases(200, _EFFECTS))),
        "40 audits": of_match(aliases(40, "audit { ok }")),
        "40 records": of_match(aliases(40, "record")),
        "9,000 tokens": "{ " + aliases(200, f"me {{ {'id name isBot tag ' * 10}}}") + " }",
        "100 unlike plans": f"{{ {' '.join(map(unlike, range(100)))} }}",
        "Introspection": get_introspection_query(),
        "Her data": "{ myData }",
    }
    rest = partial(her.server.http.get, "/v1/me/matches?first=500", headers=her.headers)
    return {title: partial(ask, query) for title, query in queries.items()} | {
        "500 matches over REST": lambda: rest().raise_for_status()
    }


def _measured(server, request: Callable[[], object]) -> str:
    """The server runs on a thread of this process, where a timer notices how late it fires."""
    longest, points, rates = [0.0, 0.0], [0], server.app[Rates]

    async def watch() -> None:
        while True:
            before = time.thread_time(), time.perf_counter()
            await asyncio.sleep(0.001)
            passed = time.thread_time() - before[0], time.perf_counter() - before[1]
            longest[:] = map(max, longest, passed)

    async def admit(_caller: object, cost=None) -> None:
        points[0] += cost.points if cost else 0

    def charge_afterwards(_caller: object, more: int) -> None:
        points[0] += more

    rates.admit, rates.charge_afterwards = admit, charge_afterwards
    gc.collect()
    watching, started = server.begin(watch()), time.process_time()
    request()
    watching.cancel()
    spent = time.process_time() - started
    return (
        f"{longest[0] * 1000:.0f} ms and {longest[1] * 1000:.0f} ms; {spent:.2f} s; "
        f"{points[0]:,} points"
    )


if __name__ == "__main__":
    main()
