"""GraphQL over HTTP, and `graphql-sse` in its distinct-connections mode."""

from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing, suppress
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

import msgspec
from graphql import OperationType
from starlette.requests import Request as HttpRequest
from starlette.responses import Response

from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from service.api.graphql import graphiql
from service.api.graphql.documents import Request
from service.api.graphql.engine import Engine
from service.api.graphql.errors import Failure, RequestFailed, failure_of, formatted
from service.api.http import event_stream
from service.api.http.caching import NOT_STORED
from service.api.http.event_stream import EventStream, event
from service.api.http.requests import caller_of, decode_json, read_body, require_small
from service.api.http.statuses import retry_header, status_of
from service.players.subscriptions import Draining
from service.telemetry.failures import public_refusal

_JSON = "application/json"
_GRAPHQL_RESPONSE = "application/graphql-response+json"
_OPTIONAL_OBJECT: Any = dict[str, Any] | None
_COMPLETE = event(b"", "complete")


class _WithoutDocument(msgspec.Struct):
    query: None = None
    extensions: dict[str, Any] | None = None


class _Wishes(NamedTuple):
    json_type: str
    takes_events: bool
    only_events: bool
    takes_page: bool


@lru_cache(maxsize=64)
def _wishes(accept: str) -> _Wishes:
    named = {part.partition(";")[0].strip() for part in accept.lower().split(",")}
    names_json = bool(named & {_JSON, _GRAPHQL_RESPONSE})
    return _Wishes(
        json_type=_GRAPHQL_RESPONSE if _GRAPHQL_RESPONSE in named else _JSON,
        takes_events=event_stream.MEDIA_TYPE in named,
        only_events=event_stream.MEDIA_TYPE in named and not names_json,
        takes_page="text/html" in named and not names_json,
    )


async def answer_http(engine: Engine, http: HttpRequest) -> Response:
    wishes = _wishes(http.headers.get("accept", ""))
    is_post = http.method == "POST"
    if not is_post and wishes.takes_page and "query" not in http.query_params:
        return graphiql.page()
    try:
        caller = await caller_of(engine.gate, http)
        if is_post and not http.headers.get("content-type", "").lower().startswith(_JSON):
            await engine.gate.rates.admit(caller)
            return _refuse(wishes, 415, f"Send the request as `Content-Type: {_JSON}`.")
        try:
            request = await _read_request(engine, http)
        except (Refusal, RequestFailed):
            await engine.gate.rates.admit(caller)
            raise
        operation = await engine.admit(request, caller)
        if operation.kind is OperationType.MUTATION and not is_post:
            return _refuse(wishes, 405, "Send a mutation by POST.", {"Allow": "POST"})
        is_subscription = operation.kind is OperationType.SUBSCRIPTION
        if wishes.only_events or (is_subscription and wishes.takes_events):
            events = _events(engine.stream(operation, request, caller))
            return EventStream(events, _farewell, engine.gate.settings.limits)
        if is_subscription:
            problem = f"Subscribe over a WebSocket, or with `Accept: {event_stream.MEDIA_TYPE}`."
            return _refuse(wishes, 406, problem)
        body = await engine.answer(operation, request, caller)
    except RequestFailed as failed:
        if wishes.only_events:
            return Response(_last_events(failed.errors), media_type=event_stream.MEDIA_TYPE)
        # Clients of the older media type read errors only from a 200.
        return _failure(wishes, 200 if wishes.json_type == _JSON else 400, failed.errors)
    except Exception as error:
        refusal = public_refusal(error)
        return _failure(wishes, status_of(refusal), [failure_of(refusal)], retry_header(refusal))
    headers = None if is_post else NOT_STORED
    return Response(body, 200, headers, f"{wishes.json_type}; charset=utf-8")


async def _read_request(engine: Engine, http: HttpRequest) -> Request:
    limits = engine.gate.settings.limits
    if http.method == "POST":
        body = await read_body(engine.gate, http)
        try:
            return decode_json(body, Request, limits)
        except Refusal:
            with suppress(Refusal):
                _decline_hash(decode_json(body, _WithoutDocument, limits).extensions)
            raise
    require_small(len(http.scope["query_string"]), limits)
    try:
        given = dict(parse_qsl(http.scope["query_string"].decode(), errors="strict"))
    except ValueError:
        raise Refusal(Code.BAD_INPUT, "The parameters are not UTF-8. Encode them so.") from None
    variables, extensions = (
        decode_json(given.get(name, "null").encode(), _OPTIONAL_OBJECT, limits)
        for name in ("variables", "extensions")
    )
    if "query" not in given:
        _decline_hash(extensions)
        raise Refusal(Code.BAD_INPUT, "Give the document as the parameter `query`.")
    return Request(given["query"], given.get("operationName"), variables, extensions)


def _decline_hash(extensions: dict[str, Any] | None) -> None:
    """Refuses a persisted query in the words that make Apollo send whole documents instead."""
    if extensions and "persistedQuery" in extensions:
        message = "PersistedQueryNotSupported"
        refusal = Refusal(Code.BAD_INPUT, message, reason=Reason.PERSISTED_QUERY_NOT_SUPPORTED)
        raise RequestFailed([refusal])


async def _events(results: AsyncGenerator[bytes, None]) -> AsyncGenerator[bytes, None]:
    try:
        async with aclosing(results):
            async for result in results:
                yield event(result, "next")
    except RequestFailed as failed:
        # Without `complete`, a client reconnects by itself.
        is_draining = isinstance(failed.refusals[0], Draining)
        yield _comment(failed.refusals[0]) if is_draining else _last_events(failed.errors)
    else:
        yield _COMPLETE


def _farewell(reason: Refusal) -> bytes:
    return _last_events([failure_of(reason)])


def _comment(reason: Refusal) -> bytes:
    return f": {reason.code}: {reason.message}\n\n".encode()


def _last_events(errors: Iterable[Failure]) -> bytes:
    return event(msgspec.json.encode({"errors": list(errors)}), "next") + _COMPLETE


def _refuse(
    wishes: _Wishes, status: int, problem: str, headers: dict[str, str] | None = None
) -> Response:
    return _failure(wishes, status, [formatted(Refusal(Code.BAD_INPUT, problem))], headers)


def _failure(
    wishes: _Wishes, status: int, errors: Iterable[Failure], headers: dict[str, str] | None = None
) -> Response:
    body = msgspec.json.encode({"errors": list(errors)})
    return Response(body, status, headers, f"{wishes.json_type}; charset=utf-8")
