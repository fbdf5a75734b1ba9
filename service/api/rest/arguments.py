"""From a request to the arguments of an endpoint's handler."""

import re
from typing import Any

import msgspec
from starlette.requests import Request

from domain.values.errors import Code, Refusal
from service.api.http.requests import decode_json, read_body
from service.api.rest.declaring import Endpoint, Parameter, Place
from service.api.rest.problems import HttpMistake
from service.app import App

JSON = "application/json"

_QUOTED = re.compile(r'"([^"\\]*)"')


async def arguments_of(app: App, endpoint: Endpoint, request: Request) -> dict[str, Any]:
    _require_known_query(endpoint, request)
    arguments: dict[str, Any] = {}
    for parameter in endpoint.parameters:
        texts = _texts(parameter, request)
        if len(texts) > 1:
            raise Refusal(Code.BAD_INPUT, f"`{parameter.name}` is given twice. Give it once.")
        if texts:
            arguments[parameter.argument] = _converted(parameter, texts[0])
        elif parameter.required:
            raise Refusal(Code.BAD_INPUT, f"`{parameter.name}` is missing. Add it to the query.")
        else:
            arguments[parameter.argument] = parameter.default
    if endpoint.method != "GET":
        body = await _body(app, endpoint.body_type or _Empty, request)
        if endpoint.body_type is not None:
            arguments["body"] = body
    return arguments


class _Empty(msgspec.Struct, forbid_unknown_fields=True):
    """Ignoring a body would hide a mistake, such as a `commandId` sent there."""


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


def _converted(parameter: Parameter, text: str) -> object:
    try:
        return msgspec.convert(text, parameter.annotation, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal(Code.BAD_INPUT, f"`{parameter.name}` is not valid: {error}.") from None


async def _body(app: App, kind: type[msgspec.Struct], request: Request) -> object:
    content = await read_body(app, request)
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if content and media_type != JSON:
        raise HttpMistake(415, f"Send the body as `Content-Type: {JSON}`.", {"Accept": JSON})
    return decode_json(content or b"{}", kind, app.settings.limits)
