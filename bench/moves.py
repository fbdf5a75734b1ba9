"""Moves a second and their latency, against boardgame.io, in alternating rounds."""

import argparse
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial

from bench.stage import costed_moves, load, peer, spread, stores

Figures = dict[str, float]

# Each kind of client: its title, the options of the load, and the number of server processes.
CLIENTS = {
    "signed": ("The library, signed", {"signed": True}, 1),
    "unsigned": ("The library, unsigned", {}, 1),
    "spread": ("The library, signed, on 3 processes", {"signed": True}, 3),
    "whole": ("Whole views, signed, moves by HTTP", {"signed": True, "traffic": "wholeViews"}, 1),
    "apollo": ("Apollo's kind of document", {"traffic": "apollo"}, 1),
    "rest": ("REST with an event stream", {"traffic": "rest"}, 1),
}
PEERS = {"postgres": "boardgame.io on Postgres", "memory": "boardgame.io in memory"}


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--matches", type=int, default=3, help="for each table in a round")
    parser.add_argument("--tables", type=int, nargs="+", default=[32])
    parser.add_argument("--clients", nargs="+", choices=CLIENTS, default=[*CLIENTS])
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=[*PEERS])
    options = parser.parse_args(arguments)
    with stores() as deployment, ExitStack() as held:
        clients = [CLIENTS[name] for name in options.clients]
        servers = [deployment.spawn()]
        while len(servers) < max(processes for *_, processes in clients):
            servers.append(deployment.spawn("serve", "--no-worker"))
        runs: dict[str, Callable[..., Figures]] = {
            title: partial(costed_moves, servers[:processes], **given)
            for title, given, processes in clients
        }
        for name in options.peers:
            database = deployment.postgres.new_database() if name == "postgres" else None
            url = held.enter_context(peer(database))
            runs[PEERS[name]] = partial(load, "moves", driver="peer", url=url)
        for run in runs.values():
            run(tables=8, matches=1)  # Warms the caches and the peer's JIT.
        for tables in options.tables:
            matches = options.matches * (2 if tables == 1 else 1)
            rounds: dict[str, list[Figures]] = {title: [] for title in runs}
            for _ in range(options.rounds):
                for title, run in runs.items():
                    rounds[title].append(run(tables=tables, matches=matches))
            print(f"\n{tables} table(s): median (range) of {options.rounds} rounds")
            _report(rounds)


def _report(rounds: dict[str, list[Figures]]) -> None:
    def row(name: str, *cells: str) -> None:
        print(f"{name:<40}" + "".join(f"{cell:<24}" for cell in cells), flush=True)

    row("", "moves/s", "p50 ms", "p99 ms", "µs of CPU a move")
    decimals = {"rate": 0, "p50": 1, "p99": 1, "cpu": 0}
    peers = [title for title in rounds if title in PEERS.values()]
    for title, results in rounds.items():
        keys = [key for key in decimals if key in results[0]]
        row(title, *(spread([one[key] for one in results], decimals[key]) for key in keys))
        for other in () if title in peers else peers:
            pairs = list(zip(results, rounds[other], strict=True))
            ratios = ([ours[key] / theirs[key] for ours, theirs in pairs] for key in keys[:3])
            row(f"  ratio to {other}", *(spread(ratio, 2) for ratio in ratios))


if __name__ == "__main__":
    main(sys.argv[1:])
