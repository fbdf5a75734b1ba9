"""Who sent a request, and what."""

import codecs
import re
from collections.abc import Hashable
from functools import cache
from itertools import accumulate
from typing import Any, TypeVar, cast

import msgspec
from starlette.requests import HTTPConnection, Request

from domain.values.errors import Code, Refusal
from service.api.gate import Gate
from service.api.http.addresses import client_address
from service.players.auth.caller import Caller
from service.settings.limits import Limits

T = TypeVar("T")

_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_ALL_BUT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


def address_of(gate: Gate, connection: HTTPConnection) -> str:
    peer, proxies = connection.scope.get("client"), gate.settings.sign_in.trusted_proxies
    forwarded_for = connection.headers.getlist("x-forwarded-for") if proxies else ()
    return client_address(peer[0] if peer else "", forwarded_for, proxies)


async def caller_of(gate: Gate, request: Request) -> Caller:
    authorization = request.headers.get("authorization")
    return await gate.authenticator.identify(authorization, address_of(gate, request))


async def read_body(gate: Gate, request: Request) -> bytes:
    """Reads a request's body, and stops as soon as it is too large."""
    body, has_more = b"", True
    while has_more:
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise Refusal(Code.BAD_INPUT, "The body broke off. Send it again.")
        body += message.get("body", b"")
        has_more = message.get("more_body", False)
        require_small(len(body), gate.settings.limits)
    return body


def require_small(size: int, limits: Limits) -> None:
    if size > limits.max_body_bytes:
        problem = f"The request is too large. Send at most {limits.max_body_bytes} bytes."
        raise Refusal(Code.TOO_LARGE, problem)


def decode_json(body: bytes, shape: type[T], limits: Limits) -> T:
    """Parses JSON. Raises TOO_LARGE if it nests too deeply, and BAD_INPUT for other faults."""
    most = limits.max_json_depth
    if body.count(b"{") + body.count(b"[") > most:
        brackets = _STRING.sub(b"", body).translate(None, _ALL_BUT_BRACKETS)
        if max(accumulate(1 if one in b"[{" else -1 for one in brackets), default=0) > most:
            raise Refusal(Code.TOO_LARGE, f"The JSON nests too deeply. Use at most {most} levels.")
    try:
        return cast(T, _decoder(cast(Hashable, shape)).decode(body.removeprefix(codecs.BOM_UTF8)))
    except msgspec.ValidationError as error:
        raise Refusal(Code.BAD_INPUT, f"The request has the wrong shape. {error}.") from None
    except (ValueError, RecursionError) as error:
        problem = f"The request is not JSON in UTF-8, or contains an unpaired surrogate: {error}."
        raise Refusal(Code.BAD_INPUT, problem) from None


@cache
def _decoder(shape: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(shape)
