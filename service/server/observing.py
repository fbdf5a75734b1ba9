"""Gives each request an id, and times, logs and traces it. No path or query is ever recorded."""

import asyncio
import logging
import random
import re
import sys
import time
from collections.abc import Awaitable
from datetime import UTC, datetime
from functools import cache

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from service.settings import Settings
from service.telemetry import logs, metrics, tracing
from service.telemetry.exchange import Exchange, current_exchange

_HEADER = b"x-request-id"
_SANE_ID = re.compile(rb"[\w.:=+/-]{1,128}")
_METHODS = frozenset(("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"))
_UNWATCHED = frozenset(("/healthz", "/readyz", "/metrics"))
_FLUSH_SECONDS = 0.1

logger = logging.getLogger(__name__)

_timer_of = cache(metrics.HTTP_REQUEST_SECONDS.labels)


class Observed:
    def __init__(self, application: ASGIApp, settings: Settings) -> None:
        self._application = application
        self._as_json = settings.logs_json
        wanted = settings.logs_json if settings.log_requests is None else settings.log_requests
        self._logs_requests = wanted and logger.isEnabledFor(logging.INFO)
        self._unwritten: list[str] = []

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()
        exchange = Exchange(_request_id(scope))
        current_exchange.set(exchange)
        is_watched = scope["path"] not in _UNWATCHED

        def send_marked(message: Message) -> Awaitable[None]:
            if message["type"] in ("http.response.start", "websocket.accept"):
                header = (_HEADER, exchange.request_id.encode())
                message["headers"] = [*(message.get("headers") or ()), header]
                exchange.status = message.get("status", 101)
                if is_watched:  # Timed up to the headers, so a long stream doesn't count as slow.
                    self._record(scope, exchange, time.perf_counter() - started)
            return send(message)

        if tracing.tracer is not None and is_watched and scope["type"] == "http":
            await self._traced(exchange, scope, receive, send_marked)
        else:
            await self._application(scope, receive, send_marked)

    def flush(self) -> None:
        lines, self._unwritten = self._unwritten, []
        for line in lines:  # One by one, so that several processes' lines never mix in a pipe.
            sys.stderr.write(line)

    def _record(self, scope: Scope, exchange: Exchange, seconds: float) -> None:
        route = _route(scope)
        _timer_of(route).observe(seconds)
        if not self._logs_requests:
            return
        # This runs for every move, so it bypasses `logging` and writes after the answer is sent.
        fields = {
            "time": datetime.now(UTC),
            "level": "info",
            "logger": __name__,
            "message": "A request was answered.",
            **exchange.ids(),
            "method": _method(scope),
            "route": route,
            "status": exchange.status,
            "seconds": round(seconds, 4),
        }
        if exchange.code is not None:
            fields["code"] = exchange.code
        if not self._unwritten:
            asyncio.get_running_loop().call_later(_FLUSH_SECONDS, self.flush)
        self._unwritten.append(logs.line(fields, self._as_json) + "\n")

    async def _traced(self, exchange: Exchange, scope: Scope, receive: Receive, send: Send) -> None:
        from opentelemetry.trace import StatusCode

        method = _method(scope)
        with tracing.request_span(method, Headers(scope=scope)) as span:
            exchange.trace_id = f"{span.get_span_context().trace_id:032x}"
            try:
                await self._application(scope, receive, send)
            finally:
                route, status = _route(scope), exchange.status or 500
                span.update_name(f"{method} {route}")
                span.set_attribute("http.request.method", method)
                span.set_attribute("http.route", route)
                span.set_attribute("http.response.status_code", status)
                span.set_attribute("fairtable.request_id", exchange.request_id)
                if exchange.code is not None:
                    span.set_attribute("fairtable.code", exchange.code)
                if status >= 500 or exchange.code in ("INTERNAL", "UNAVAILABLE"):
                    span.set_status(StatusCode.ERROR)


def _request_id(scope: Scope) -> str:
    for name, value in scope["headers"]:
        if name == _HEADER and _SANE_ID.fullmatch(value):
            return str(value, "ascii")
    return f"{random.getrandbits(64):016x}"


def _method(scope: Scope) -> str:
    method: str = scope.get("method", "GET")
    return method if method in _METHODS else "_OTHER"


def _route(scope: Scope) -> str:
    """The route's pattern. A path may hold an invite code, and there is no end of paths."""
    route = scope.get("route")
    if route is None:
        return "other"
    mounted_at: str = scope.get("root_path", "")
    return mounted_at if hasattr(route, "routes") else mounted_at + str(route.path)
