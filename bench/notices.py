"""How long a notice takes to reach a subscriber and a webhook, at half the peak load."""

import statistics
import threading
import time
from contextlib import suppress
from datetime import datetime

from websockets.exceptions import ConnectionClosed

from bench.stage import load, stores
from tests.harness import Client, eventually
from tests.harness.notices import UPDATES
from tests.harness.receiver import Receiver, settings_for

KINDS = ["MATCH_STARTED", "TURN_BEGAN", "MATCH_FINISHED"]
SETTLE_SECONDS = 2.0


def main() -> None:
    with stores() as deployment, Receiver(kinds=KINDS) as receiver:
        plain = deployment.spawn()
        tables = {"driver": "fairtable", "tables": 32}
        load("moves", url=plain.url, matches=1, **tables)
        peak = load("moves", url=plain.url, matches=3, **tables)["rate"]
        plain.stop()

        server = deployment.spawn(**settings_for(receiver))
        token = deployment.run("token", "--role", "service").stdout.strip()
        heard: list[tuple[dict[str, str], float]] = []

        def listen() -> None:
            with (
                suppress(ConnectionClosed),
                Client(server, token).subscribe(UPDATES, kinds=KINDS) as results,
            ):
                for result in results:
                    heard.append((result["notice"], time.time()))

        threading.Thread(target=listen, daemon=True).start()
        time.sleep(SETTLE_SECONDS)
        paced = load("moves", url=server.url, matches=4, rate=peak / 2, **tables)
        time.sleep(SETTLE_SECONDS)
        eventually(lambda: len(receiver.taken) == len(heard), seconds=120)

    print(f"Peak: {peak:,.0f} moves a second. Load: {paced['rate']:,.0f}, each with a notice.")
    delivered = list(zip(receiver.taken, receiver.taken_at, strict=True))
    for name, arrivals in (("A subscriber", heard), ("A webhook", delivered)):
        delays = [
            (at - datetime.fromisoformat(notice["at"]).timestamp()) * 1000
            for notice, at in arrivals
        ]
        cuts = statistics.quantiles(delays, n=100)
        print(f"{name}: {len(delays):,} notices, p50 {cuts[49]:.0f} ms, p99 {cuts[98]:.0f} ms")
