"""Single tries over HTTP and WebSockets. Every failure is an `ApiError`."""

import asyncio
import json
from collections.abc import AsyncGenerator
from contextlib import suppress

import httpx
from fairtable_proofs.values import MALFORMED, Json
from websockets import ConnectionClosed, InvalidStatus, Subprotocol, WebSocketException
from websockets.asyncio.client import connect

from fairtable_client.errors import ApiError

_TIMEOUT_SECONDS = 30
_HEARTBEAT_SECONDS = 10
_LARGEST_MESSAGE = 32 * 2**20
# These close codes mean that the client broke the protocol, so a new connection would fail too.
_LASTING_CLOSE_CODES = {1009: "TOO_LARGE", 4400: "BAD_INPUT", 4406: "BAD_INPUT"}


class Transport:
    def __init__(self, url: str) -> None:
        if not url.startswith(("http://", "https://")):
            raise ValueError(f"Give the server's address with http:// or https://, not {url!r}.")
        self._url = url.rstrip("/").removesuffix("/graphql")
        self._http = httpx.AsyncClient(timeout=_TIMEOUT_SECONDS)

    async def close(self) -> None:
        await self._http.aclose()

    async def keys(self) -> list[Json]:
        document = await self._fetch("GET", "/.well-known/jwks.json", "keys")
        return list(document["keys"])

    async def ask(self, query: str, variables: Json, token: str | None) -> Json:
        body = {"query": query, "variables": variables}
        return _data_of(await self._fetch("POST", "/graphql", "data", body, token))

    async def subscribe(
        self, query: str, variables: Json, token: str | None
    ) -> AsyncGenerator[Json | None]:
        """Gives None once it is connected, and then each message's data."""
        payload = {"query": query, "variables": variables}
        try:
            async with connect(
                f"ws{self._url.removeprefix('http')}/graphql",
                subprotocols=[Subprotocol("graphql-transport-ws")],
                ping_interval=_HEARTBEAT_SECONDS,
                ping_timeout=2 * _HEARTBEAT_SECONDS,
                close_timeout=1,
                max_size=_LARGEST_MESSAGE,
            ) as socket:
                await socket.send(json.dumps({"type": "connection_init", "payload": _as(token)}))
                await asyncio.wait_for(socket.recv(), _TIMEOUT_SECONDS)
                await socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": payload}))
                yield None
                while (message := json.loads(await socket.recv()))["type"] != "complete":
                    if message["type"] == "next":
                        yield _data_of(message["payload"])
                    elif message["type"] == "error":
                        raise _refusal(message["payload"][0])
                    elif message["type"] == "ping":
                        await socket.send(json.dumps({"type": "pong"}))
        except ConnectionClosed as error:
            if error.rcvd and (code := _LASTING_CLOSE_CODES.get(error.rcvd.code)):
                raise ApiError(error.rcvd.reason or str(error), code) from error
            raise self._unreachable(error) from error
        except InvalidStatus as error:
            raise self._bad_answer(error.response.status_code, {}) from error
        except (WebSocketException, OSError, EOFError) as error:
            raise self._unreachable(error) from error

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
