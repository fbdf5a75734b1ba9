"""uvicorn's WebSocket protocol, with limits on what it would hold for a client."""

from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame

from service.server.door import Door

_MOST_FRAGMENTS = 4096


class BoundedWebSocket(WebSocketsSansIOProtocol):
    def __init__(self, door: Door, **options: Any) -> None:
        super().__init__(**options)
        self._door = door
        self._is_in_message = False

    def connection_lost(self, exc: Exception | None) -> None:
        self._door.leave(self.transport)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        # A frame that stalls needs no clock here: it keeps the client from answering a ping.
        if self.frames and not self._is_in_message:
            self._is_in_message = True
            self._door.wait_for(self, self._door.limits.request_seconds)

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

    def time_out(self) -> None:
        self.transport.abort()
