"""The ASGI application that `fairtable serve` runs."""

from collections.abc import Awaitable

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from service.api.gate import Gate
from service.api.graphql import routes as graphql
from service.api.http.origins import allowing
from service.api.rest import routes as rest
from service.api.rest.problems import problem_response
from service.api.web import routes as web
from service.players.keys import Keys
from service.server.probes import Probes
from service.telemetry.failures import public_refusal


class Api:
    """Starlette's router without its middleware, which wraps each message sent several times."""

    def __init__(self, gate: Gate, probes: Probes, keys: Keys) -> None:
        async def public_keys(request: Request) -> Response:
            body = msgspec.json.encode(await keys.key_set())
            return Response(body, media_type="application/json")

        self.routes = [
            *graphql.routes(gate),
            *rest.routes(gate),
            *probes.routes(),
            Route("/.well-known/jwks.json", public_keys),
            *(web.routes(gate.settings, gate.catalogue) if gate.settings.web else ()),
        ]
        self._router = Router(self.routes).app
        self._http = allowing(gate.settings.sign_in.cors_origins, _masking(self._router))

    def __call__(self, scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        # A socket reports its own errors, and middleware would cost it for as long as it is open.
        return (self._router if scope["type"] == "websocket" else self._http)(scope, receive, send)


def _masking(inner: ASGIApp) -> ASGIApp:
    """Answers any exception that escapes a route as a masked problem document."""

    async def masked(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await inner(scope, receive, send)
        except Exception as error:
            await problem_response(public_refusal(error))(scope, receive, send)

    return masked
