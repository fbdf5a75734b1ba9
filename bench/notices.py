"""How long a notice takes to reach a subscriber and a webhook, at half the peak load."""

import statistics
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any

import uvicorn
from standardwebhooks import Webhook
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send
from websockets.exceptions import ConnectionClosed

from bench.stage import load, stores
from tests.harness import Client, eventually
from tests.harness.notices import UPDATES
from tests.harness.receiver import new_secret, settings_for
from tests.stores import free_port

KINDS = ["MATCH_STARTED", "TURN_BEGAN", "MATCH_FINISHED"]
SETTLE_SECONDS = 2.0

Arrival = tuple[dict[str, Any], float]


class Receiver:
    """A webhook endpoint. It shares the server's cores, so it checks the signatures afterwards."""

    name, kinds = "studio", KINDS

    def __init__(self) -> None:
        self._port = free_port()
        self.url, self.secret = f"http://127.0.0.1:{self._port}/hook", new_secret()
        self.requests: list[tuple[bytes, dict[str, str], float]] = []

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        self.requests.append((await request.body(), dict(request.headers.items()), time.time()))
        await Response(status_code=204)(scope, receive, send)

    @contextmanager
    def serving(self) -> Iterator[None]:
        config = uvicorn.Config(self, port=self._port, lifespan="off", log_level="warning")
        server = uvicorn.Server(config)
        threading.Thread(target=server.run, daemon=True).start()
        eventually(lambda: server.started)
        try:
            yield
        finally:
            server.should_exit = True

    def verified(self) -> list[Arrival]:
        verify = Webhook(self.secret).verify
        return [(verify(body, headers)["data"], at) for body, headers, at in self.requests]


def main() -> None:
    receiver = Receiver()
    with stores() as deployment, receiver.serving():
        plain = deployment.spawn()
        tables = {"driver": "fairtable", "tables": 32}
        load("moves", url=plain.url, matches=1, **tables)
        peak = load("moves", url=plain.url, matches=3, **tables)["rate"]
        plain.stop()

        server = deployment.spawn(**settings_for(receiver))
        token = deployment.run("token", "--role", "service").stdout.strip()
        heard: list[Arrival] = []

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
        eventually(lambda: len(receiver.requests) == len(heard), seconds=120)

    delivered = receiver.verified()
    assert {notice["id"] for notice, _ in delivered} == {notice["id"] for notice, _ in heard}
    print(f"Peak: {peak:,.0f} moves a second. Load: {paced['rate']:,.0f}, each with a notice.")
    for name, arrivals in (("A subscriber", heard), ("A webhook", delivered)):
        # The load client seats all its tables first, as fast as the server can take it.
        seated = max(happened(one) for one, _ in arrivals if one["kind"] == "MATCH_STARTED")
        print(f"{name}, in all: {delays(arrivals)}")
        print(f"  once seated: {delays([one for one in arrivals if happened(one[0]) > seated])}")


def happened(notice: dict[str, Any]) -> float:
    return datetime.fromisoformat(notice["at"]).timestamp()


def delays(arrivals: list[Arrival]) -> str:
    cuts = statistics.quantiles([(at - happened(one)) * 1000 for one, at in arrivals], n=100)
    return f"{len(arrivals):,} notices, p50 {cuts[49]:.0f} ms, p99 {cuts[98]:.0f} ms"
