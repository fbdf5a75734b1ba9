"""Twice the load that the server can carry."""

import argparse

from bench.stage import load, spread, stores

TABLES = 600
MOVES_EACH = 25
"""Each table has one match, and a round must be over before those end."""


def main() -> None:
    """Each round finds the peak anew, since a machine's speed drifts."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    count, rounds = parser.parse_args().rounds, []
    with stores() as deployment:
        url = deployment.spawn().url
        for _ in range(count):
            carried = (
                load("moves", driver="fairtable", url=url, tables=32, matches=2) for _ in range(2)
            )
            peak = max(figures["rate"] for figures in carried)
            seconds = min(15, TABLES * MOVES_EACH / peak)
            figures = load("overload", url=url, rate=2 * peak, seconds=seconds, tables=TABLES)
            rounds.append(figures | {"peak": peak, "share": 100 * figures["accepted"] / peak})
    print(f"Twice the peak, offered by {TABLES} tables: median (range) of {count} rounds")
    for key, title in (
        ("peak", "Peak, moves/s"),
        ("accepted", "Accepted, moves/s"),
        ("share", "Accepted, % of the peak"),
        ("acceptedP99", "Accepted, p99 ms"),
        ("refused", "Refused, moves/s"),
        ("refusedP50", "Refused, p50 ms"),
        ("refusedP99", "Refused, p99 ms"),
        ("unsent", "Not sent, all tables waiting"),
    ):
        print(f"{title:<32}{spread([figures[key] or 0 for figures in rounds])}")


if __name__ == "__main__":
    main()
