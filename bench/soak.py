"""Memory over ten minutes of full load, with players and matches coming and going."""

import argparse
import time

from bench.stage import load, megabytes, stores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=10)
    minutes = parser.parse_args().minutes
    with stores() as deployment:
        server = deployment.spawn()
        print(f"At the start: {megabytes(server):.0f} MB")
        started, moves = time.monotonic(), 0
        for minute in range(1, minutes + 1):
            while time.monotonic() < started + 60 * minute:
                moves += load("moves", driver="fairtable", url=server.url, tables=32, matches=3)[
                    "moves"
                ]
            print(f"Minute {minute}: {megabytes(server):.0f} MB after {moves:,} moves", flush=True)


if __name__ == "__main__":
    main()
