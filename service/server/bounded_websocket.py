"""uvicorn's WebSocket protocol, with limits on what it holds for a client, and fewer writes."""

import math
from http import HTTPStatus
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame
from websockets.http11 import Request
from websockets.protocol import OPEN

from service.api.http.direct_line import EXTENSION, DirectLine
from service.server.door import Door

_MOST_FRAGMENTS = 4096
_MOST_UNWRITTEN_BYTES = 16_384


class BoundedWebSocket(WebSocketsSansIOProtocol):
    def __init__(self, door: Door, **options: Any) -> None:
        super().__init__(**options)
        self._door = door
        self._line = DirectLine(to_client=self._send_at_once)
        self._is_in_message = False
        self._unwritten_bytes = 0
        self._heard_at = 0.0

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if self.response.status_code == HTTPStatus.SWITCHING_PROTOCOLS:
            self.scope["extensions"][EXTENSION] = {"line": self._line}

    def _send_at_once(self, text: bytes) -> bool:
        """Queues a message. Those of one round of the event loop share one costly write."""
        if self.conn.state is not OPEN or self.disconnected or not self.writable.is_set():
            return False
        if not self._unwritten_bytes:
            self.loop.call_soon(self._write)
        # No extension is on, and uvicorn writes this list out before any frame of its own.
        self.conn.writes += _text_header(len(text)), text
        self._unwritten_bytes += len(text)
        if self._unwritten_bytes > _MOST_UNWRITTEN_BYTES:
            self._write()
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        self._door.leave(self.transport)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._write()  # Otherwise `handle_ping` could drop messages along with a pong.
        super().data_received(data)
        # A frame that stalls needs no clock here: it keeps the client from answering a ping.
        if self.frames and not self._is_in_message:
            self._is_in_message = True
            self._door.wait_for(self, self._door.limits.request_seconds)

    def handle_text(self, event: Frame) -> None:
        is_next = event.fin and self.queue.empty() and not self.close_sent
        text = bytes(event.data)
        if event.fin:
            self._heard_at = self.loop.time()
        # Only uvicorn's own path refuses what is not UTF-8.
        if not (is_next and text.isascii() and self._line.to_application(text)):
            super().handle_text(event)
        event.data = b""  # The parser keeps its last frame for as long as the client is silent.

    def handle_cont(self, event: Frame) -> None:
        if len(self.frames) < _MOST_FRAGMENTS:  # Empty ones never reach the size limit.
            super().handle_cont(event)
        else:
            self.transport.abort()

    def send_receive_event_to_app(self) -> None:
        self._is_in_message = False
        self._door.stop_waiting_for(self)
        super().send_receive_event_to_app()

    def handle_ping(self) -> None:
        if self.writable.is_set():
            super().handle_ping()
        else:  # Pongs would pile up for a client that doesn't read them.
            self.conn.data_to_send()

    def send_keepalive_ping(self) -> None:
        """Pings only after a silence, so a client that sends its own heartbeats gets none."""
        due = self._heard_at + (self.ping_interval or 0)
        if due > self.loop.time():  # At a whole second, many sockets' timers share one wake-up.
            self.ping_timer = self.loop.call_at(math.ceil(due), self.send_keepalive_ping)
        else:
            super().send_keepalive_ping()

    def keepalive_timeout(self) -> None:
        """Closes with 1013, since uvicorn's 1011 makes `graphql-ws` give up for good."""
        if not (self.close_sent or self.transport.is_closing()):
            self.conn.fail(1013, "UNAVAILABLE: A ping went unanswered. Reconnect.")
            self.transport.write(b"".join(self.conn.data_to_send()))
            self.close_sent = True
            self.transport.close()

    def time_out(self) -> None:
        self.transport.abort()

    def _write(self) -> None:
        if self._unwritten_bytes:
            self._unwritten_bytes = 0
            if not self.transport.is_closing():
                self.transport.write(b"".join(self.conn.data_to_send()))


def _text_header(size: int) -> bytes:
    """The header of an unmasked text frame (RFC 6455, 5.2). The library's is ten times slower."""
    if size < 126:
        return bytes((0x81, size))
    return b"\x81\x7e" + size.to_bytes(2) if size < 2**16 else b"\x81\x7f" + size.to_bytes(8)
