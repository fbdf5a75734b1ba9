"""Single tries over HTTP and WebSockets. Every failure is an `ApiError`."""

import asyncio
import json
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from email.utils import parsedate_to_datetime

import httpx
from fairtable_proofs.values import MALFORMED, Json
from websockets import ConnectionClosed, InvalidStatus, Subprotocol, WebSocketException
from websockets.asyncio.client import ClientConnection, connect

from fairtable_client.errors import ApiError
from fairtable_client.network import proxy_for, trusted_certificates
from fairtable_client.socket import Socket

_TIMEOUT_SECONDS = 30
_HEARTBEAT_SECONDS = 10
_PATIENCE_WITH_THE_SOCKET_SECONDS = 3
_LARGEST_MESSAGE = 32 * 2**20
# A frame that is too large for the server would end every stream on its socket.
_LONGEST_ON_A_SOCKET = 8000
# These close codes mean that the client broke the protocol, so a new connection would fail too.
_LASTING_CLOSE_CODES = {1009: "TOO_LARGE", 4400: "BAD_INPUT", 4406: "BAD_INPUT"}
_BREAKS = (WebSocketException, OSError, EOFError)


class Transport:
    def __init__(self, url: str) -> None:
        if not url.startswith(("http://", "https://")):
            raise ValueError(f"Give the server's address with http:// or https://, not {url!r}.")
        self._url = url.rstrip("/").removesuffix("/graphql")
        self.clock_error = 0.0
        """How many seconds this machine's clock is ahead of the server's."""
        self._proxy = proxy_for(url)
        self._trust = trusted_certificates()
        self._http = httpx.AsyncClient(
            timeout=_TIMEOUT_SECONDS, verify=self._trust, proxy=self._proxy, trust_env=False
        )
        self._sockets: dict[str | None, Socket] = {}
        """The socket of each token. There are two only while streams outlast a token's renewal."""

    async def close(self) -> None:
        for socket in self._sockets.values():
            socket.close()
        readers = [socket.reader for socket in self._sockets.values()]
        await asyncio.gather(*readers, return_exceptions=True)
        await self._http.aclose()

    async def keys(self) -> list[Json]:
        document = await self._fetch("GET", "/.well-known/jwks.json", "keys")
        return list(document["keys"])

    async def ask(self, query: str, variables: Json, token: str | None) -> Json:
        """Sends a command over the socket if one is open, and anything else over HTTP."""
        body, socket = {"query": query, "variables": variables}, self._sockets.get(token)
        answer = None
        if socket and socket.is_open and _is_small_command(body):
            # The command's id makes it safe to repeat over HTTP if the socket gives no answer.
            with suppress(*_BREAKS):
                async with (
                    asyncio.timeout(_PATIENCE_WITH_THE_SOCKET_SECONDS),
                    aclosing(socket.run(body, is_stream=False)) as results,
                ):
                    await anext(results)
                    answer = await anext(results, None)
        return _data_of(answer or await self._fetch("POST", "/graphql", "data", body, token))

    async def subscribe(
        self, query: str, variables: Json, token: str | None
    ) -> AsyncGenerator[Json | None]:
        """Gives None once it is connected, and then each message's data."""
        self._sockets = {key: one for key, one in self._sockets.items() if not one.reader.done()}
        if token not in self._sockets or self._sockets[token].is_closed:
            self._sockets[token] = Socket(self._connect, _as(token))
        payload = {"query": query, "variables": variables}
        try:
            async with aclosing(self._sockets[token].run(payload, is_stream=True)) as results:
                async for result in results:
                    yield result and _data_of(result)
        except ConnectionClosed as error:
            if error.rcvd and (code := _LASTING_CLOSE_CODES.get(error.rcvd.code)):
                raise ApiError(error.rcvd.reason or str(error), code) from error
            raise self._unreachable(error) from error
        except InvalidStatus as error:
            raise self._bad_answer(error.response.status_code, {}) from error
        except _BREAKS as error:
            raise self._unreachable(error) from error

    async def _connect(self) -> ClientConnection:
        return await connect(
            f"ws{self._url.removeprefix('http')}/graphql",
            subprotocols=[Subprotocol("graphql-transport-ws")],
            proxy=self._proxy,
            ssl=self._trust if self._url.startswith("https") else None,
            ping_interval=_HEARTBEAT_SECONDS,
            ping_timeout=2 * _HEARTBEAT_SECONDS,
            close_timeout=1,
            max_size=_LARGEST_MESSAGE,
        )

    async def _fetch(
        self,
        method: str,
        path: str,
        expected: str,
        body: Json | None = None,
        token: str | None = None,
    ) -> Json:
        # Escaped to ASCII, so that the server can name a lone surrogate in its refusal.
        content = None if body is None else json.dumps(body)
        headers = {"content-type": "application/json", **_as(token)}
        try:
            answer = await self._http.request(
                method, self._url + path, content=content, headers=headers
            )
        except httpx.LocalProtocolError:
            message = "The token holds white space or a line break."
            raise ApiError(message, "UNAUTHENTICATED", "TOKEN_INVALID") from None
        except httpx.RequestError as error:
            raise self._unreachable(error) from error
        with suppress(ValueError):
            self.clock_error = _clock_error(answer.headers.get("date", ""))
        document: Json = {}
        with suppress(*MALFORMED):
            document = dict(answer.json())
        if expected not in document and not document.get("errors"):
            raise self._bad_answer(answer.status_code, document)
        return document

    def _bad_answer(self, status: int, problem: Json) -> ApiError:
        """The error for an answer that is no GraphQL: a problem document, or what a proxy sent."""
        if "code" in problem:
            return _refusal({"message": problem.get("detail"), "extensions": problem})
        if 300 <= status < 500 and status not in (408, 429):
            return ApiError(f"{self._url} is no Fairtable server: it sent {status}.", "NOT_FOUND")
        return ApiError(f"{self._url} sent no answer, with the status {status}.", "UNAVAILABLE")

    def _unreachable(self, cause: Exception) -> ApiError:
        return ApiError(f"{self._url} can't be reached: {cause!r}", "UNAVAILABLE")


def _clock_error(date: str) -> float:
    error = time.time() - parsedate_to_datetime(date).timestamp()
    return error if abs(error) > 3 else 0  # The header is only good to a second or two.


def _is_small_command(body: Json) -> bool:
    given = body["variables"].get("input")
    has_id = isinstance(given, dict) and bool(given.get("commandId"))
    return has_id and len(json.dumps(body)) < _LONGEST_ON_A_SOCKET


def _as(token: str | None) -> dict[str, str]:
    return {"authorization": f"Bearer {token}"} if token else {}


def _data_of(document: Json) -> Json:
    if errors := document.get("errors"):
        raise _refusal(errors[0])
    return dict(document["data"])


def _refusal(error: Json) -> ApiError:
    said = error.get("extensions") or {}
    details = (said.get(name) for name in ("reason", "field", "rule", "retryAfter"))
    return ApiError(error.get("message") or "", said.get("code", "INTERNAL"), *details)
