"""Runs an endpoint for a request."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, nullcontext
from inspect import isawaitable
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from domain.game.catalogue import Catalogue
from domain.values.errors import Refusal
from service.api.declaring import Context
from service.api.gate import Gate
from service.api.http.caching import NOT_STORED
from service.api.http.event_stream import EventStream, event
from service.api.http.requests import caller_of
from service.api.renderer import Renderer
from service.api.rest.arguments import JSON, arguments_of
from service.api.rest.caching import revalidated
from service.api.rest.endpoints import LAST_EVENT_ID, Endpoint, arguments_for
from service.api.rest.problems import problem_response
from service.api.rest.resources import renderer_for
from service.api.routes import PREFIX
from service.api.schema import build_schema
from service.limits.pacing import begin_work
from service.players.auth.caller import Caller


async def answer(gate: Gate, endpoint: Endpoint, request: Request) -> Response:
    caller = await caller_of(gate, request)
    given = await _admitted(gate, caller, endpoint, request)
    if endpoint.method == "GET":
        await gate.turnstile.wait()
    work = begin_work()
    try:
        return await _reply(gate, gate.context_for(caller), endpoint, request, given)
    finally:
        gate.charge_for(caller, work)


async def _reply(
    gate: Gate, context: Context, endpoint: Endpoint, request: Request, given: dict[str, Any]
) -> Response:
    route = endpoint.route
    # The command is counted as running only once its body is read, so that a slow sender takes up
    # no capacity.
    with nullcontext() if endpoint.method == "GET" else gate.in_flight:
        root, result = await _run(context, endpoint, given)
    if endpoint.is_stream:
        return EventStream(_events(context, endpoint, result), _problem_event, gate.settings.limits)
    if route.download is not None:
        saving = {"Content-Disposition": f'attachment; filename="{route.download.file_name(root)}"'}
        return Response(result, headers=NOT_STORED | saving, media_type=route.download.media_type)
    body = await _renderer(context, endpoint).render(result)
    if endpoint.has_etag:
        return revalidated(request, body, JSON)
    created = {"Location": PREFIX + route.location(result)} if route.location else {}
    return Response(body, route.status, NOT_STORED | created, JSON)


async def _admitted(
    gate: Gate, caller: Caller, endpoint: Endpoint, request: Request
) -> dict[str, Any]:
    """The request's arguments, once it is counted. A malformed request counts too."""
    try:
        given = await arguments_of(gate, endpoint, request)
    except Refusal:
        await gate.rates.admit(caller)
        raise
    await gate.rates.admit(caller, endpoint.cost(given, gate.settings.limits))
    return given


async def _run(context: Context, endpoint: Endpoint, given: dict[str, Any]) -> tuple[Any, Any]:
    """The object that the operation is a field of, if any, and its result."""
    route = endpoint.route
    if route.needs_token:
        context.caller.require_player()
    if route.resuming and given[LAST_EVENT_ID.name]:
        given = given | route.resuming.arguments(given[LAST_EVENT_ID.name])
    root = result = None
    for step in endpoint.steps:
        root, result = result, step.run(context, result, arguments_for(step, given))
        result = await result if isawaitable(result) else result
        if result is None and step is route.via and (missing := step.routes[0].if_null):
            raise Refusal(*missing)
    if result is None and route.if_null:
        raise Refusal(*route.if_null)
    return root, result


def _renderer(context: Context, endpoint: Endpoint) -> Renderer:
    return renderer_for(build_schema(context.parts[Catalogue]), endpoint, context)


async def _events(
    context: Context, endpoint: Endpoint, views: AsyncGenerator[Any, None]
) -> AsyncGenerator[bytes, None]:
    resuming, renderer = endpoint.route.resuming, _renderer(context, endpoint)
    async with aclosing(views):
        async for view in views:
            event_id = resuming.event_id(view) if resuming else None
            yield event(await renderer.render(view), "update", event_id)
            del view  # A waiting subscriber must not keep it alive.
    yield event(b"{}", "complete")


def _problem_event(refusal: Refusal) -> bytes:
    return event(bytes(problem_response(refusal).body), "problem")
