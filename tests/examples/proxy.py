"""A loopback proxy that makes trouble for a client at set points of its match."""

import asyncio
import json
import re
import threading
from contextlib import suppress

from websockets.frames import Frame, Opcode
from websockets.utils import apply_mask

UNAVAILABLE = {"errors": [{"message": "Try later.", "extensions": {"code": "UNAVAILABLE"}}]}


class Proxy:
    """`troubles` says what befalls the nth `play` request: "cut", "unavailable" or "restart"."""

    def __init__(self, deployment, troubles):
        self.server = deployment.serve()
        self.plays = []
        """The input of each `play` request, tries included."""
        self._deployment, self._troubles = deployment, troubles
        self._clients = set()
        self._restarting = threading.Lock()

    def __enter__(self):
        ready = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._listen(ready)))
        self._thread.start()
        ready.wait(30)
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._done.set)
        self._thread.join(30)

    async def _listen(self, ready):
        self._loop, self._done = asyncio.get_running_loop(), asyncio.Event()
        listener = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}/graphql"
        ready.set()
        await self._done.wait()
        listener.close()

    async def _serve(self, reader, client):
        self._clients.add(client)
        with suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            head = await reader.readuntil(b"\r\n\r\n")
            if length := re.search(rb"content-length: (\d+)", head, re.IGNORECASE):
                body = await reader.readexactly(int(length[1]))
                await self._request(reader, client, _closing(head), body)
            elif b"upgrade: websocket" in head.lower():
                await self._relay_socket(reader, client, head)
            else:
                await self._relay(reader, client, _closing(head))
        self._clients.discard(client)
        client.close()

    def _trouble_for(self, request):
        if "move" not in (given := (request.get("variables") or {}).get("input", {})):
            return None
        self.plays.append(given)
        return self._troubles.get(len(self.plays))

    async def _relay_socket(self, reader, client, head):
        answers, server = await self._connect()
        server.write(head)
        answering = asyncio.create_task(_pipe(answers, client))
        try:
            while True:
                frame, message = await read_frame(reader)
                trouble = self._trouble_for(message.get("payload") or {})
                if trouble == "cut":
                    answering.cancel()
                    self._cut()
                    server.write(frame)
                    await asyncio.sleep(0.2)  # The server makes the move meanwhile.
                elif trouble == "unavailable":
                    refusal = {
                        "type": "error",
                        "id": message["id"],
                        "payload": UNAVAILABLE["errors"],
                    }
                    client.write(
                        Frame(Opcode.TEXT, json.dumps(refusal).encode()).serialize(mask=False)
                    )
                elif trouble == "restart":
                    await asyncio.to_thread(self._restart)
                else:
                    server.write(frame)
        finally:
            answering.cancel()
            server.close()

    async def _request(self, reader, client, head, body):
        trouble = self._trouble_for(json.loads(body))
        if trouble == "cut":
            await self._cut_then_deliver(head + body)
        elif trouble == "unavailable":
            client.write(b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n")
            client.write(b"Connection: close\r\n\r\n" + json.dumps(UNAVAILABLE).encode())
        else:
            if trouble == "restart":
                await asyncio.to_thread(self._restart)
            await self._relay(reader, client, head + body)

    async def _cut_then_deliver(self, request):
        """The move is made, but the client gets neither the answer nor the update."""
        self._cut()
        answers, server = await self._connect()
        server.write(request)
        await answers.read()
        server.close()

    def _cut(self):
        for client in self._clients:
            client.transport.abort()

    def _restart(self):
        with self._restarting:  # The retries during a slow restart can bring on the next one.
            self.server.stop()
            self.server = self._deployment.serve()

    async def _relay(self, reader, client, start):
        answers, server = await self._connect()
        server.write(start)
        await asyncio.gather(_pipe(reader, server), _pipe(answers, client))

    async def _connect(self):
        return await asyncio.open_connection("127.0.0.1", self.server.http.base_url.port)


def _closing(head):
    """One request a connection, so that each passes through here."""
    return re.sub(rb"(?i)connection: .*\r\n", b"", head)[:-2] + b"Connection: close\r\n\r\n"


async def read_frame(reader):
    """A client's next WebSocket frame, as it came and as the message in it."""
    head = await reader.readexactly(2)
    longer = await reader.readexactly({126: 2, 127: 8}.get(head[1] & 127, 0))
    mask = await reader.readexactly(4)
    masked = await reader.readexactly(int.from_bytes(longer) or head[1] & 127)
    message = json.loads(apply_mask(masked, mask)) if head[0] & 15 == Opcode.TEXT else {}
    return head + longer + mask + masked, message


async def _pipe(reader, writer):
    try:
        while (data := await reader.read(65536)) and not writer.is_closing():
            writer.write(data)
    finally:
        writer.close()
