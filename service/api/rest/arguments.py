"""From a request to the arguments that it gives, by their names in Python."""

import re
from typing import Any

import msgspec
from msgspec.structs import asdict
from starlette.requests import Request

from domain.values.errors import Code, Refusal
from service.api.gate import Gate
from service.api.http.requests import decode_json, read_body
from service.api.rest.endpoints import Endpoint, Parameter, Place
from service.api.rest.problems import HttpMistake

JSON = "application/json"

_QUOTED = re.compile(r'"([^"\\]*)"')


async def arguments_of(gate: Gate, endpoint: Endpoint, request: Request) -> dict[str, Any]:
    if request.scope["query_string"]:
        _require_known_query(endpoint, request)
    arguments: dict[str, Any] = {}
    for parameter in endpoint.parameters:
        texts = _texts(parameter, request)
        if len(texts) > 1 and not parameter.is_list:
            raise Refusal(Code.BAD_INPUT, f"`{parameter.name}` is given twice. Give it once.")
        if texts:
            arguments[parameter.argument.name] = _converted(parameter, texts)
        elif parameter.argument.required:
            raise Refusal(Code.BAD_INPUT, f"`{parameter.name}` is missing. Add it to the query.")
        else:
            arguments[parameter.argument.name] = parameter.argument.default
    if endpoint.method != "GET":
        arguments |= asdict(await _body(gate, endpoint.body_type or _Empty, request))
    return arguments


class _Empty(msgspec.Struct, forbid_unknown_fields=True):
    """The body of a command that takes none. Ignoring one would hide a misplaced `commandId`."""


def _require_known_query(endpoint: Endpoint, request: Request) -> None:
    known = [parameter.name for parameter in endpoint.parameters if parameter.place is Place.QUERY]
    for name in request.query_params:
        if name not in known:
            advice = f"Choose from: {', '.join(known)}." if known else "Leave the query out."
            raise Refusal(Code.BAD_INPUT, f"There is no parameter {name[:40]!r} here. {advice}")


def _texts(parameter: Parameter, request: Request) -> list[str]:
    if parameter.place is Place.PATH:
        return [request.path_params[parameter.name]]
    if parameter.place is Place.QUERY:
        return request.query_params.getlist(parameter.name)
    # The IETF's draft puts an `Idempotency-Key` in quotes, and most clients don't.
    sent = request.headers.getlist(parameter.name)
    return [quoted[1] if (quoted := _QUOTED.fullmatch(text)) else text for text in sent]


def _converted(parameter: Parameter, texts: list[str]) -> object:
    given = texts if parameter.is_list else texts[0]
    try:
        return msgspec.convert(given, parameter.argument.annotation, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal(Code.BAD_INPUT, f"`{parameter.name}` is not valid: {error}.") from None


async def _body(gate: Gate, kind: type[msgspec.Struct], request: Request) -> msgspec.Struct:
    content = await read_body(gate, request)
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if content and media_type != JSON:
        raise HttpMistake(415, f"Send the body as `Content-Type: {JSON}`.", {"Accept": JSON})
    return decode_json(content or b"{}", kind, gate.settings.limits)
