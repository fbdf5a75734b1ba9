"""One address in front of several servers, as a Kubernetes Service or a DNS name is."""

import asyncio
import threading
from contextlib import suppress

import uvloop

from tests.stores.ports import free_port


class Address:
    """New connections go to `target_port` on loopback. Open ones stay where they are."""

    def __init__(self, target_port):
        self.port = free_port()
        self.target_port = target_port
        self._listening = threading.Event()
        self._thread = threading.Thread(target=lambda: uvloop.run(self._serve()), daemon=True)

    def __enter__(self):
        self._thread.start()
        assert self._listening.wait(60)
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(60)

    def filters(self):
        """For one connection: what becomes of each chunk sent, and of each received.

        A filter that gives None ends the connection.
        """
        return bytes, bytes

    async def _serve(self):
        self._loop, self._closing = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._connect, "127.0.0.1", self.port)
        self._listening.set()
        await self._closing.wait()
        server.close()

    async def _connect(self, from_client, to_client):
        with suppress(OSError, asyncio.CancelledError):
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self.target_port)
            requests, replies = self.filters()
            await asyncio.gather(
                _relay(from_client, to_server, requests), _relay(from_server, to_client, replies)
            )
        to_client.close()


async def _relay(reader, writer, filtered):
    with suppress(OSError, RuntimeError):  # uvloop raises the latter for a closed socket.
        while (chunk := await reader.read(65536)) and (chunk := filtered(chunk)) is not None:
            writer.write(chunk)
    writer.close()
