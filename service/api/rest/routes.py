"""Everything under `/v1`, where every failure is a problem document."""

from collections import defaultdict
from collections.abc import Awaitable, Callable
from functools import partial

from starlette.convertors import PathConvertor, register_url_convertor
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route
from starlette.types import Receive, Scope, Send

from domain.values.errors import Code, Refusal
from service.api.gate import Gate
from service.api.rest.answering import answer
from service.api.rest.docs_page import docs_files
from service.api.rest.endpoints import ENDPOINTS
from service.api.rest.problems import HttpMistake, problem_response
from service.api.routes import PREFIX
from service.telemetry.failures import public_refusal

Respond = Callable[[Request], Awaitable[Response]]


class _AnyPath(PathConvertor):
    regex = "(?s:.*)"  # Starlette's own stops at a line break.


register_url_convertor("any_path", _AnyPath())


class Resource:
    """One path. It takes every method, since Starlette would refuse a wrong one in plain text."""

    def __init__(self, methods: dict[str, Respond]) -> None:
        self.methods = methods

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._respond(Request(scope, receive))
        except Exception as error:
            response = problem_response(public_refusal(error))
        await response(scope, receive, send)

    async def _respond(self, request: Request) -> Response:
        if not self.methods:
            raise Refusal(Code.NOT_FOUND, f"There is no such path. {PREFIX}/docs lists them.")
        if request.method not in self.methods:
            allowed = ", ".join(sorted(self.methods))
            raise HttpMistake(405, f"This path takes only {allowed}.", {"Allow": allowed})
        return await self.methods[request.method](request)


def routes(gate: Gate) -> list[BaseRoute]:
    paths: defaultdict[str, dict[str, Respond]] = defaultdict(dict)
    for endpoint in ENDPOINTS:
        also = ["HEAD"] if endpoint.method == "GET" and not endpoint.is_stream else []
        for method in (endpoint.method, *also):
            paths[endpoint.path][method] = partial(answer, gate, endpoint)
    for path, respond in docs_files(gate.catalogue).items():
        paths[path] = {"GET": respond, "HEAD": respond}
    paths |= {PREFIX: {}, PREFIX + "/{unknown:any_path}": {}}
    return [Route(path, Resource(methods)) for path, methods in paths.items()]
