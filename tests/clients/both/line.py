"""A relay between a client and its server, which notes what passes and can stop it."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

from tests.examples.proxy import read_frame


class Line:
    def __init__(self, server):
        self.sockets = 0
        self.messages = []
        """What the client said over its sockets."""
        self.http = b""
        """What it said over HTTP."""
        self.heard = b""
        """What the server said over the sockets."""
        self.is_down = False
        self.has_refused = asyncio.Event()
        self.drops_messages = False
        self._port = urlsplit(server.url).port
        self._clients = set()

    def cut(self):
        for client in self._clients:
            client.transport.abort()

    def documents(self, kind):
        sent = (one["payload"]["query"] for one in self.messages if one["type"] == "subscribe")
        return [query for query in sent if query.startswith(kind)]

    async def relay(self, reader, client):
        if self.is_down:
            self.has_refused.set()
            return client.transport.abort()
        self._clients.add(client)
        answers, server = await asyncio.open_connection("127.0.0.1", self._port)
        with suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            server.write(head := await reader.readuntil(b"\r\n\r\n"))
            is_socket = b"upgrade: websocket" in head.lower()
            self.sockets += is_socket
            answering = asyncio.create_task(self._answer(answers, client, is_socket))
            while is_socket:
                frame, message = await read_frame(reader)
                self.messages += [message] * bool(message)
                if not self.drops_messages:
                    server.write(frame)
            while data := await reader.read(65536):
                self.http += data
                server.write(data)
            answering.cancel()
        server.close()
        return client.close()

    async def _answer(self, answers, client, is_socket):
        with suppress(OSError):
            while (data := await answers.read(65536)) and not client.is_closing():
                self.heard += data * is_socket
                client.write(data)
        client.close()

    def last_update(self):
        text = self.heard[self.heard.rindex(b'{"matchUpdates"') :].decode(errors="replace")
        return json.JSONDecoder().raw_decode(text)[0]["matchUpdates"]


@asynccontextmanager
async def line_to(server):
    line = Line(server)
    listener = await asyncio.start_server(line.relay, "127.0.0.1", 0)
    line.url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
    try:
        yield line
    finally:
        listener.close()
        line.cut()
