"""Runs an endpoint for a request."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, nullcontext
from typing import Any, cast

from starlette.requests import Request
from starlette.responses import Response

from domain.values.errors import Refusal
from service.api.declaring import Context
from service.api.http.caching import NOT_STORED
from service.api.http.event_stream import EventStream, event
from service.api.http.requests import caller_of
from service.api.rest.arguments import JSON, arguments_of
from service.api.rest.caching import revalidated
from service.api.rest.declaring import Download, Endpoint
from service.api.rest.problems import problem_response
from service.api.rest.resources import Rendering, reply_type
from service.api.schema import build_schema
from service.app import App
from service.limits import costs
from service.players.auth.caller import Caller

_PAGE_ITEM = costs.Cost(points=50)


async def answer(app: App, endpoint: Endpoint, request: Request) -> Response:
    caller = await caller_of(app, request)
    arguments = await _admitted(app, caller, endpoint, request)
    # Only once the body is read, so that a slow sender holds no place.
    with nullcontext() if endpoint.method == "GET" else app.in_flight:
        result = await endpoint.handler(app, caller, **arguments)
    context = Context(app, caller)
    if endpoint.is_stream:
        events = _events(context, endpoint, cast(AsyncGenerator[Any, None], result))
        return EventStream(events, _problem_event, app.settings.limits)
    if isinstance(result, Download):
        saving = {"Content-Disposition": f'attachment; filename="{result.file_name}"'}
        return Response(result.content, headers=NOT_STORED | saving, media_type=JSON)
    body = await _json(context, endpoint, result)
    if endpoint.has_etag:
        return revalidated(request, body, JSON)
    created = {"Location": endpoint.location(result)} if endpoint.location else {}
    return Response(body, endpoint.status, NOT_STORED | created, JSON)


async def _admitted(
    app: App, caller: Caller, endpoint: Endpoint, request: Request
) -> dict[str, Any]:
    """The handler's arguments, once the request is counted. A malformed one counts too."""
    try:
        arguments = await arguments_of(app, endpoint, request)
    except Refusal:
        await app.rates.admit(caller)
        raise
    cost = endpoint.cost or (costs.FREE if endpoint.method == "GET" else costs.COMMAND)
    if arguments.get("version") is not None:
        cost = cost.plus(costs.EARLIER_VERSION)
    page_size = max(min(arguments.get("first", 0), app.settings.limits.max_page_size), 0)
    await app.rates.admit(caller, cost.plus(_PAGE_ITEM.times(page_size)))
    return arguments


async def _json(context: Context, endpoint: Endpoint, view: object) -> bytes:
    schema = build_schema(context.app.catalogue)._schema
    return await Rendering(schema, context).json(reply_type(schema, endpoint), view)


async def _events(
    context: Context, endpoint: Endpoint, views: AsyncGenerator[Any, None]
) -> AsyncGenerator[bytes, None]:
    async with aclosing(views):
        async for view in views:
            event_id = endpoint.event_id(view) if endpoint.event_id else None
            yield event(await _json_once(context, endpoint, view), "update", event_id)
    yield event(b"{}", "complete")


def _problem_event(refusal: Refusal) -> bytes:
    return event(bytes(problem_response(refusal).body), "problem")


async def _json_once(context: Context, endpoint: Endpoint, view: object) -> bytes:
    """Followers who share a view share the work, if the view offers that."""
    shared: dict[object, asyncio.Task[bytes]] = getattr(view, "rendered", {})
    if endpoint.path not in shared:
        shared[endpoint.path] = asyncio.create_task(_json(context, endpoint, view))
    return await asyncio.shield(shared[endpoint.path])
