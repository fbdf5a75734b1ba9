"""Both libraries behind the Python one's interface, so that one scenario can run on either."""

import asyncio
import inspect
import json
import shutil
import time
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import fairtable_client
from fairtable_client import ApiError, FairtableError
from fairtable_client.naming import schema_names

from tests.clients.javascript.package import installed
from tests.stores.node import node

STREAMS = {"entries", "turns", "presence", "my_turns", "my_notices", "subscribe"}
PROPERTIES = {"id", "view", "legal_moves", "is_over"}


async def read(value):
    """A property's value. JavaScript's has to be fetched."""
    return await value if inspect.isawaitable(value) else value


class InPython:
    def __init__(self, monkeypatch):
        self._monkeypatch = monkeypatch

    async def client(self, url, **options):
        return fairtable_client.Client(url, **options)

    async def file_store(self, folder):
        return fairtable_client.FileStore(folder)

    async def set_clock(self, ahead_seconds):
        wrong = SimpleNamespace(time=lambda: time.time() + ahead_seconds, monotonic=time.monotonic)
        for module in ("api", "session", "transport"):
            self._monkeypatch.setattr(f"fairtable_client.{module}.time", wrong)

    async def trust_the_socket(self):
        """However slow the machine, no command falls back to HTTP and no idle socket closes."""
        for name in ("transport._PATIENCE_WITH_THE_SOCKET_SECONDS", "socket._LINGER_SECONDS"):
            self._monkeypatch.setattr(f"fairtable_client.{name}", 60)


class Remote:
    """An object in Node. Keyword arguments become its last argument, in camel case."""

    def __init__(self, library, number):
        self._library, self.number = library, number

    def __getattr__(self, name):
        (spelled,) = schema_names({name: None})
        if name in PROPERTIES:
            return self._library.ask(self, spelled, None)

        def call(*given, **named):
            if name == "create_match" and "select" in named:
                given, named = (schema_names(named),), {"select": named["select"]}
                del given[0]["select"]
            asking = self._library.ask(
                self, spelled, [*given, *([schema_names(named)] * bool(named))]
            )
            return _items(asking) if name in STREAMS else asking

        return call


async def _items(opening):
    stream = await opening
    while not (step := await stream.next())["done"]:
        yield step["value"]


class InJavaScript:
    def __init__(self, process):
        self._process, self._ids, self._answers = process, count(), {}
        self._root = Remote(self, 0)

    def client(self, url, **options):
        return self.ask(self._root, "Client", [url, schema_names(options)])

    def file_store(self, folder):
        return self.ask(self._root, "FileStore", [str(folder)])

    def set_clock(self, ahead_seconds):
        return self.ask(self._root, "setClock", [ahead_seconds])

    def trust_the_socket(self):
        return self.ask(self._root, "trustTheSocket", [])

    async def ask(self, target, name, given):
        own = next(self._ids)
        self._answers[own] = asyncio.Future()
        call = {"id": own, "target": target, "name": name, "given": given}
        line = json.dumps(call, default=lambda remote: {"$": remote.number})
        self._process.stdin.write(f"{line}\n".encode())
        match await asyncio.wait_for(self._answers[own], 120):
            case {"result": result}:
                return result
            case {"error": {"kind": "ApiError"} as error}:
                raise ApiError(error["message"], error["code"], error["reason"], error["field"])
            case {"error": {"kind": "FairtableError"} as error}:
                raise FairtableError(error["message"])
            case other:
                raise AssertionError(other)

    async def listen(self):
        def revived(value):
            return Remote(self, value["$"]) if value.keys() == {"$"} else value

        async for line in self._process.stdout:
            said = json.loads(line, object_hook=revived)
            if not (answer := self._answers.pop(said["id"])).done():
                answer.set_result(said)


@asynccontextmanager
async def in_javascript():
    script = shutil.copy(Path(__file__).with_name("bridge.js"), installed())
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        node(), script, stdin=pipe, stdout=pipe, limit=2**24
    )
    library = InJavaScript(process)
    listening = asyncio.create_task(library.listen())
    try:
        yield library
    finally:
        process.stdin.close()
        await process.wait()
        await listening
