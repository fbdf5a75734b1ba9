"""`/graphql`, on every transport."""

from starlette.requests import Request
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket

from service.api.gate import Gate
from service.api.graphql import graphiql
from service.api.graphql.engine import Engine
from service.api.graphql.over_http import answer_http
from service.api.graphql.over_websocket import Connection
from service.api.http.origins import may_open_socket


class _Endpoint:
    """A bare ASGI endpoint: Starlette would wrap a function in layers that every message passes."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            response = await answer_http(self._engine, Request(scope, receive))
            await response(scope, receive, send)
            return
        socket = WebSocket(scope, receive, send)
        if may_open_socket(socket.headers, self._engine.gate.settings.sign_in.cors_origins):
            await Connection(self._engine, socket, send).serve()
        else:
            await socket.close()


def routes(gate: Gate) -> list[BaseRoute]:
    endpoint = _Endpoint(Engine(gate))
    return [
        Route("/graphql", endpoint, methods=["GET", "POST"]),
        WebSocketRoute("/graphql", endpoint),
        Route("/graphiql/{name}", graphiql.asset),
    ]
