"""Moves a second and their latency, against boardgame.io, in alternating rounds."""

from bench.stage import load, peer, spread, stores

ROUNDS = 7
OURS, ON_POSTGRES, IN_MEMORY = "Fairtable", "boardgame.io, Postgres", "boardgame.io, in memory"


def main() -> None:
    with (
        stores() as deployment,
        peer(deployment.postgres.new_database()) as on_postgres,
        peer(None) as in_memory,
    ):
        servers = {
            OURS: {"driver": "fairtable", "url": deployment.spawn().url},
            ON_POSTGRES: {"driver": "peer", "url": on_postgres},
            IN_MEMORY: {"driver": "peer", "url": in_memory},
        }
        for server in servers.values():
            load("moves", **server, tables=32, matches=1)  # Warms caches and the peer's JIT.
        for title, tables, matches in (("32 tables", 32, 3), ("One quiet table", 1, 6)):
            rounds: dict[str, list[dict[str, float]]] = {name: [] for name in servers}
            for _ in range(ROUNDS):
                for name, server in servers.items():
                    rounds[name].append(load("moves", **server, tables=tables, matches=matches))
            _report(title, rounds)


def _report(title: str, rounds: dict[str, list[dict[str, float]]]) -> None:
    def row(name: str, *cells: str) -> None:
        print(f"{name:<36}" + "".join(f"{cell:<26}" for cell in cells), flush=True)

    print(f"\n{title}: median (range) of {ROUNDS} rounds")
    row("", "moves/s", "p50 ms", "p99 ms")
    figures = {"rate": 0, "p50": 1, "p99": 1}
    for name, results in rounds.items():
        row(name, *(spread([one[key] for one in results], n) for key, n in figures.items()))
    for name in (ON_POSTGRES, IN_MEMORY):
        pairs = list(zip(rounds[OURS], rounds[name], strict=True))
        ratios = ([ours[key] / theirs[key] for ours, theirs in pairs] for key in figures)
        row(f"Ratio to {name}", *(spread(ratio, 2) for ratio in ratios))


if __name__ == "__main__":
    main()
