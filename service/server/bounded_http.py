"""uvicorn's HTTP protocol, with a limit on the size and the time of each part of a request."""

import asyncio
from http import HTTPStatus
from typing import Any, NoReturn, cast

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from service.api.rest.problems import problem_response
from service.server.door import Door
from service.server.readers_queue import seems_to_read
from service.telemetry.failures import public_refusal

KEEP_ALIVE_SECONDS = 75  # Longer than a load balancer's usual 60 s.

_LONGEST_URL = 65_535  # The parser's own limit, which it applies only once it has the whole URL.
_MOST_HEADERS = 128
_MOST_PIPELINED = 64
_MOST_DISCARDED_BYTES = 16 * 1024 * 1024
_LINGER_SECONDS = 1.0
_PROBES = (b"/healthz", b"/readyz", b"/metrics")


class _StopParsing(Exception):
    pass


class _HeadWithBody:
    """The transport for one reply. uvicorn writes the head apart, and a write costs both ends."""

    __slots__ = ("_head", "_transport", "close", "is_closing")

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._head: bytes | None = None
        self.close, self.is_closing = transport.close, transport.is_closing

    def write(self, data: bytes) -> None:
        if self._head is None:
            self._head = data
        else:
            self._transport.write(self._head + data)
            self._head = b""


class BoundedHttp(HttpToolsProtocol):
    def __init__(self, door: Door, **options: Any) -> None:
        super().__init__(**options)
        self._door = door
        self.url = b""
        self._is_idle = False
        """Whether the last request is complete, and no byte of the next has come."""
        self._is_in_body = False
        self._is_refused = False
        self._queued = b""
        """The start of a request that waits for its turn."""
        self._header_bytes = self._body_bytes = 0
        self._unreported_bytes = 0
        """What the parser may be holding of a header that has not ended."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if not self._door.enter(self, self.client[0] if self.client else ""):
            self._refuse(_crowded("Your address has too many connections open."))

    def connection_lost(self, exc: Exception | None) -> None:
        self._door.leave(self.transport)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        is_new = (self._is_idle or self.scope is None) and not self._queued
        if is_new and seems_to_read(data) and not self._door.readers.takes_one():
            self._queued = data
            self._door.readers.add(self._take_turn)
        else:
            self._parse(data)

    def _take_turn(self) -> None:
        if self._queued and not self.transport.is_closing():
            self._parse(b"")

    def _parse(self, data: bytes) -> None:
        data, self._queued = self._queued + data, b""
        if self._is_refused:
            return
        self._start_the_clock()
        self._unreported_bytes += len(data)
        super().data_received(data)
        if self._unreported_bytes > self._door.limits.max_header_bytes:
            self._refuse_headers()

    def on_message_begin(self) -> None:
        self._start_the_clock()
        self._header_bytes = self._body_bytes = 0
        super().on_message_begin()

    def on_url(self, url: bytes) -> None:
        self._unreported_bytes = 0
        super().on_url(url)
        if len(self.url) > _LONGEST_URL:
            problem = f"The URL is too long. Send at most {_LONGEST_URL} bytes, or use POST."
            self._stop(Refusal(Code.TOO_LARGE, problem), HTTPStatus.REQUEST_URI_TOO_LONG)

    def on_header(self, name: bytes, value: bytes) -> None:
        self._unreported_bytes = 0
        self._header_bytes += len(name) + len(value)
        is_too_large = self._header_bytes > self._door.limits.max_header_bytes
        if is_too_large or len(self.headers) >= _MOST_HEADERS:
            self._refuse_headers()
            raise _StopParsing
        super().on_header(name, value)

    def on_headers_complete(self) -> None:
        self._unreported_bytes = 0
        if len(self.pipeline) >= _MOST_PIPELINED:
            self._stop(Refusal(Code.TOO_LARGE, "Too many requests are waiting for their answers."))
        if not self._door.make_room_for(self) and self.url not in _PROBES:
            self._stop(_crowded("The server has too many connections open."))
        before = self.cycle
        super().on_headers_complete()
        is_usual = self.scope["method"] != "HEAD" and not self.expect_100_continue
        if is_usual and self.cycle is not before:  # An upgrade to a WebSocket has no cycle.
            self.cycle.transport = cast(asyncio.Transport, _HeadWithBody(self.transport))
        self._is_in_body = True

    def on_body(self, body: bytes) -> None:
        # The application refuses a body that is too large. The rest is discarded, up to a point,
        # since many clients read no answer until they have sent it all.
        self._unreported_bytes = 0
        self._body_bytes += len(body)
        if self._body_bytes > self._door.limits.max_body_bytes + _MOST_DISCARDED_BYTES:
            self._stop(Refusal(Code.TOO_LARGE, "The request is too large."))
        super().on_body(body)

    def on_message_complete(self) -> None:
        super().on_message_complete()
        self._is_idle, self._is_in_body, self._unreported_bytes = True, False, 0
        self._door.stop_waiting_for(self)
        self._rest_if_answered()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._rest_if_answered()

    def handle_websocket_upgrade(self) -> None:
        self._door.stop_waiting_for(self)
        super().handle_websocket_upgrade()

    def send_400_response(self, msg: str) -> None:
        self._refuse(Refusal(Code.BAD_INPUT, "The request is not valid HTTP."))

    def time_out(self) -> None:
        if self._is_idle or self._is_refused or self.scope is None:
            self.transport.abort()
            return
        problem = f"Send a whole request within {self._door.limits.request_seconds:g} s."
        refusal = Refusal(Code.BAD_INPUT, problem, reason=Reason.REQUEST_TOO_SLOW)
        self._refuse(refusal, HTTPStatus.REQUEST_TIMEOUT)

    def _start_the_clock(self) -> None:
        if self._is_idle:
            self._is_idle = False
            self._door.wait_for(self, self._door.limits.request_seconds)

    def _rest_if_answered(self) -> None:
        """Starts timing an idle connection, on which uvicorn would wait for ever for the client."""
        if self._is_idle and self.cycle is not None and self.cycle.response_complete:
            self._door.wait_for(self, KEEP_ALIVE_SECONDS + self._door.limits.request_seconds)

    def _refuse_headers(self) -> None:
        most = self._door.limits.max_header_bytes
        problem = f"The headers are too large. Send at most {_MOST_HEADERS}, in {most} bytes."
        self._refuse(Refusal(Code.TOO_LARGE, problem), HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE)

    def _stop(self, refusal: Refusal, status: int | None = None) -> NoReturn:
        self._refuse(refusal, status)
        raise _StopParsing

    def _refuse(self, refusal: Refusal, status: int | None = None) -> None:
        """Answers, unless another answer is in the way, and closes the connection."""
        if self._is_refused or self.transport.is_closing():
            self._door.wait_for(self, _LINGER_SECONDS)
            return
        self._is_refused = True
        answer, cycle = _last_answer(public_refusal(refusal), status), self.cycle
        if cycle is not None and (self._is_in_body or not cycle.response_complete):
            if self.pipeline or cycle.response_started or not self._is_in_body:
                self.transport.abort()
                return
            cycle.disconnected = True
            cycle.message_event.set()
        self.transport.write(answer)
        # Closing with input unread would reset the connection, and could lose the answer.
        self.transport.write_eof()
        self._door.wait_for(self, _LINGER_SECONDS)


def _crowded(problem: str) -> Refusal:
    message = f"{problem} Try again shortly."
    return Refusal(Code.RATE_LIMITED, message, reason=Reason.TOO_MANY_CONNECTIONS, retry_after=1)


def _last_answer(refusal: Refusal, status: int | None) -> bytes:
    response = problem_response(refusal, status)
    headers = [*response.raw_headers, (b"connection", b"close")]
    lines = [STATUS_LINE[response.status_code], *(b"%s: %s\r\n" % header for header in headers)]
    return b"".join([*lines, b"\r\n", response.body])
