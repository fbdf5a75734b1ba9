"""The ASGI application that `fairtable serve` runs."""

from functools import partial

import msgspec
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from service.api.graphql import routes as graphql
from service.api.http.origins import allowing
from service.api.rest import routes as rest
from service.api.rest.problems import problem_response
from service.api.web import routes as web
from service.app import App
from service.server import probes
from service.telemetry.failures import public_refusal


class _Api(Starlette):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A socket reports its own errors, and middleware would cost it for as long as it is open.
        await (self.router if scope["type"] == "websocket" else super().__call__)(
            scope, receive, send
        )


def api(app: App) -> Starlette:
    async def public_keys(request: Request) -> Response:
        body = msgspec.json.encode({"keys": await app.keys.public()})
        return Response(body, media_type="application/json")

    cors = partial(allowing, app.settings.sign_in.cors_origins)
    return _Api(
        routes=[
            *graphql.routes(app),
            *rest.routes(app),
            *probes.routes(app),
            Route("/.well-known/jwks.json", public_keys),
            *(web.routes(app) if app.settings.web else ()),
        ],
        middleware=[Middleware(cors), Middleware(_masking)],
    )


def _masking(inner: ASGIApp) -> ASGIApp:
    """Whatever a route lets through is answered like any other failure."""

    async def masked(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await inner(scope, receive, send)
        except Exception as error:
            await problem_response(public_refusal(error))(scope, receive, send)

    return masked
