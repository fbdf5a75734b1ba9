"""Runs an operation and renders its result as JSON."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Hashable
from contextlib import aclosing
from functools import cache, partial
from inspect import isawaitable
from typing import Any, cast
from weakref import WeakKeyDictionary

import msgspec
from graphql import ExecutionResult, GraphQLSchema, create_source_event_stream
from graphql.execution import execute_subscription_event

from service.api.declaring import Context
from service.api.graphql.direct_call import DirectCall
from service.api.graphql.documents import PreparedOperation
from service.api.graphql.errors import RequestFailed, formatted
from service.api.graphql.paced_executor import PacedExecutor
from service.api.graphql.planning import PlainRoot, PlanningExecutor, Plans
from service.api.graphql.resolving import Answered, DirectResolvers
from service.api.strawberry_internals import is_awaitable
from service.usecases.following import Updates
from service.views.matches import UpdateView

Variables = dict[str, Any] | None
Deliver = Callable[[bytes], bool]
"""Sends a result at once to a subscriber that is waiting. A result that it takes is not yielded."""
_Rendering = bytes | asyncio.Task[bytes]

_encode = msgspec.json.Encoder().encode
_resolvers = cache(DirectResolvers)
_plans: WeakKeyDictionary[PreparedOperation, Plans] = WeakKeyDictionary()
_direct_calls: WeakKeyDictionary[PreparedOperation, DirectCall | None] = WeakKeyDictionary()


async def answer(
    schema: GraphQLSchema, operation: PreparedOperation, variables: Variables, context: Context
) -> bytes:
    """Runs a query or a mutation."""
    if operation not in _direct_calls:
        _direct_calls[operation] = DirectCall.of(_executor(schema, operation, variables, context))
    call, answered = _direct_calls[operation], None
    if call is not None and (arguments := call.arguments(variables or {})) is not None:
        try:
            view = call.operation.run(context, None, arguments)
            view = await view if is_awaitable(view) else view
        except Exception as error:
            return _encode(call.failure(error))
        if rendering := _plainly(call.root, view):
            return rendering
        answered = Answered(view)
    executor = _executor(schema, operation, variables, context)
    executor.root_value = answered
    return _render(await _settled(executor.execute_operation()))


async def results(
    schema: GraphQLSchema,
    operation: PreparedOperation,
    variables: Variables,
    context: Context,
    deliver: Deliver | None = None,
) -> AsyncGenerator[bytes, None]:
    """Runs a subscription. Raises `RequestFailed` if it can't start or breaks off."""
    executor = _executor(schema, operation, variables, context)
    source = await _settled(create_source_event_stream(executor))
    if isinstance(source, ExecutionResult):
        raise RequestFailed(source.errors or ())
    shaping = {
        name: value
        for name, value in (variables or {}).items()
        if name in operation.shaping_variables
    }
    # Plans hold the last view, so a view that held the operation would keep both for ever.
    selection = (operation.serial, msgspec.json.encode(shaping, order="sorted"))
    plain = executor.plain_root()
    is_alike_for_all = plain is not None and not operation.is_personal

    def rendering_of(view: object) -> _Rendering:
        """Renders a view, once for all subscribers who have the same view and selection."""
        shared: dict[Hashable, _Rendering] = {}
        if isinstance(view, UpdateView):
            shared = view.rendered_alike if is_alike_for_all else view.rendered
        rendering = shared.get(selection)
        if rendering is None:
            rendering = shared[selection] = _render_event(executor, plain, view)
        return rendering

    def deliver_rendered(deliver: Deliver, view: UpdateView) -> bool:
        rendering = rendering_of(view)
        return isinstance(rendering, bytes) and deliver(rendering)

    if deliver is not None and plain is not None and isinstance(source, Updates):
        source.deliver = partial(deliver_rendered, deliver)
    try:
        async with aclosing(cast(AsyncGenerator[Any, None], source)) as views:
            async for view in views:
                rendering = rendering_of(view)
                yield rendering if isinstance(rendering, bytes) else await asyncio.shield(rendering)
                del view, rendering  # A waiting subscriber must not keep these alive.
    except Exception as error:
        raise RequestFailed([error]) from None


def _plainly(root: PlainRoot, view: object) -> bytes | None:
    try:
        return _encode({"data": {root.key: root.fill(view)}})
    except Exception:
        return None  # The executor meets the same error, and reports it properly.


def _render_event(executor: PlanningExecutor, plain: PlainRoot | None, view: object) -> _Rendering:
    if plain is not None and (rendering := _plainly(plain, view)):
        return rendering
    result = execute_subscription_event(executor.build_per_event_executor(view))
    if isinstance(result, ExecutionResult):
        return _render(result)
    return asyncio.create_task(_render_later(result))


async def _render_later(result: Any) -> bytes:
    return _render(await result)


def _executor(
    schema: GraphQLSchema, operation: PreparedOperation, variables: Variables, context: Context
) -> PlanningExecutor:
    executor: Any = PacedExecutor.build(
        schema,
        operation.document,
        context_value=context,
        raw_variable_values=variables,
        operation_name=operation.name,
        middleware=_resolvers(schema),
        is_awaitable=is_awaitable,
    )
    if isinstance(executor, list):
        raise RequestFailed(executor)
    # No resolver uses these helpers. They form a cycle with the executor, which would delay freeing
    # it.
    executor.async_helpers = None
    executor.plans = _plans.setdefault(operation, {})
    executor.switches = tuple(map(executor.variable_values.coerced.get, operation.switch_names))
    return cast(PlanningExecutor, executor)


async def _settled(value: Any) -> Any:
    return await value if isawaitable(value) else value


def _render(result: ExecutionResult) -> bytes:
    if not result.errors:
        return _encode({"data": result.data})
    return _encode({"data": result.data, "errors": [*map(formatted, result.errors)]})
