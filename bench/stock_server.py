"""Our schema and stores behind Strawberry's own view and executor, with both of its caches on."""

import gc
import os
import sys

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.routing import Route
from strawberry.asgi import GraphQL
from strawberry.extensions import ParserCache, ValidationCache

from domain.game.catalogue import Catalogue
from service.api.declaring import Context
from service.api.gate import Gate
from service.api.http.requests import caller_of
from service.api.schema import strawberry_schema
from service.bootstrap import bootstrap
from service.players.subscriptions import Subscriptions
from service.server.http_server import Server, listen, run
from service.server.probes import Probes
from service.settings import read_settings
from service.telemetry.logs import configure_logging


async def serve(port: int) -> None:
    settings = read_settings(os.environ)
    configure_logging(settings)
    async with bootstrap(settings) as app:

        class View(GraphQL):
            async def get_context(self, request: Request, response: object) -> Context:
                return Context(app, await caller_of(app[Gate], request))

        schema = strawberry_schema(app[Catalogue])
        schema.extensions = [ParserCache, ValidationCache]
        routes = [Route("/graphql", View(schema)), *app[Probes].routes()]
        gc.freeze()
        await Server(Starlette(routes=routes), app[Probes], app[Subscriptions]).serve(
            [listen("127.0.0.1", port)]
        )


if __name__ == "__main__":
    run(serve(int(sys.argv[-1])))
