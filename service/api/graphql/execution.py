"""Runs an operation from its plans, and answers as graphql-core's executor would."""

from collections.abc import AsyncGenerator, Sequence
from typing import Any

import msgspec
from graphql import get_nullable_type, is_non_null_type, located_error

from domain.values.errors import Code, Refusal
from service.api.declaring import Context
from service.api.graphql.documents import PreparedOperation
from service.api.graphql.errors import RequestFailed, formatted
from service.api.plans import Data, Failure, Rendering, Selected, encode
from service.api.renderer import Renderer

_Path = list[str | int]


async def answer(operation: PreparedOperation, given: Data | None, context: Context) -> bytes:
    """Runs a query or a mutation."""
    planner = operation.planner
    variables = planner.variables.read(given)
    data: Data = {}
    errors: list[Data] = []
    for stage in planner.stages(variables):
        rendering = Rendering(context, variables.arguments)
        filled = stage.fill(None, rendering)
        await rendering.settle()
        if not _survives(filled, [*stage.fields.values()], rendering, errors):
            return _response(None, errors)
        data |= filled
    return _response(data, errors)


async def subscribe(
    operation: PreparedOperation, given: Data | None, context: Context
) -> tuple[AsyncGenerator[object, None], Renderer]:
    """A subscription's views, and what renders them. Raises `RequestFailed` if it can't start."""
    planner = operation.planner
    variables = planner.variables.read(given)
    field = next(iter(planner.stages(variables)[0].fields.values()), None)
    if field is None or field.operation is None:
        raise RequestFailed([Refusal(Code.BAD_INPUT, "Select one field to subscribe to.")])
    try:
        views = await field.operation.run(context, None, variables.arguments(field))
    except Exception as error:
        raise RequestFailed([located_error(error, field.nodes, [field.key])]) from None
    shaping = {
        name: one for name, one in (given or {}).items() if name in operation.shaping_variables
    }
    variant = msgspec.json.encode(shaping, order="sorted")
    sharing = variant, operation.is_personal, operation.names_viewer
    return views, Renderer(field, context, variables.arguments, _event, *sharing)


def _event(field: Selected, value: object, rendering: Rendering) -> bytes:
    data = {field.key: value}
    errors: list[Data] = []
    return _response(data if _survives(data, [field], rendering, errors) else None, errors)


def _response(data: Data | None, errors: list[Data]) -> bytes:
    return encode({"data": data, "errors": errors} if errors else {"data": data})


def _survives(
    data: Data, fields: Sequence[Selected], rendering: Rendering, errors: list[Data]
) -> bool:
    """Moves the failures in `data` to `errors`. False if they make the whole of it null."""
    if not rendering.failures:
        return True
    rendering.failures.clear()  # Their tracebacks would form a cycle with the rendering.
    return _clear_object(data, fields, [], errors)


def _clear_object(data: Data, fields: Sequence[Selected], path: _Path, errors: list[Data]) -> bool:
    for key in data:
        # Validation has ensured that fields with one key have one shape, whatever their owners.
        same = [field for field in fields if field.key == key]
        if same and not _clear(data, same[0].field.type, same, [*path, key], errors):
            data.clear()
            return False
    return True


def _clear(
    holder: Any, kind: Any, fields: Sequence[Selected], path: _Path, errors: list[Data]
) -> bool:
    """Clears the value at the end of `path`. False if it has become null, and may not be."""
    value, is_whole = holder[path[-1]], True
    inner = get_nullable_type(kind)
    if isinstance(value, Failure):
        errors.append(formatted(located_error(value.error, value.nodes, path)))
        is_whole = False
    elif isinstance(value, list) and hasattr(inner, "of_type"):
        places = range(len(value))
        is_whole = all(_clear(value, inner.of_type, fields, [*path, at], errors) for at in places)
    elif isinstance(value, dict):
        plans = (plan for field in fields for plan in field.plans.values())
        below = [one for plan in plans for one in plan.fields.values()]
        is_whole = _clear_object(value, below, path, errors)
    if not is_whole:
        holder[path[-1]] = None
    return is_whole or not is_non_null_type(kind)
