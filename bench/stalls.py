"""The server's CPU for what a crowd sets off at once, or keeps up while it is idle."""

import argparse
import sys
from collections.abc import Sequence

from bench.stage import costed, stores
from tests.harness.deployment import FAIRTABLE
from tests.stores.release import last_release_command

SCENES = ("home", "ending", "seeks")


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", nargs="+", choices=SCENES, default=SCENES)
    parser.add_argument("--players", type=int, default=1000)
    parser.add_argument("--seeks", type=int, default=5000)
    parser.add_argument("--seconds", type=float, default=15, help="for each idle measurement")
    parser.add_argument("--last-release", action="store_true", help="measure that instead")
    options = parser.parse_args(arguments)
    program = last_release_command() if options.last_release else FAIRTABLE
    # How often the page reads a player's matches, and her account.
    refresh_seconds = (30, 120) if options.last_release else (300, 300)
    for scene in options.scenes:
        crowd = options.seeks if scene == "seeks" else options.players
        with stores() as deployment:
            server = deployment.spawn(program=program, max_address_connections=20_000)
            given = {"scene": scene, "url": server.url, "crowd": crowd, "seconds": options.seconds}
            figures, cpu = costed("stalls", [server], refreshSeconds=refresh_seconds, **given)
        shares = [f"{seconds / options.seconds:.1%} of a core" for seconds in cpu]
        if scene == "home":
            print(f"{crowd:,} idle players: {shares[0]}, or {shares[1]} with the page's refresh")
            wait = f"/healthz waits {figures['wait']:.0f} ms"
            print(f"One new table before them: {cpu[2]:.2f} s, and {wait}", flush=True)
        elif scene == "ending":
            wait = f"an unrelated move waits {figures['wait']:.0f} ms"
            print(f"A match ends before {crowd:,} viewers: {cpu[0]:.2f} s, and {wait}", flush=True)
        else:
            print(f"{crowd:,} unmatched slow seeks: {shares[0]}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
