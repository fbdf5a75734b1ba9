"""Our schema and stores behind Strawberry's own view and executor, with both of its caches on."""

import gc
import os
import sys

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.routing import Route
from strawberry.asgi import GraphQL
from strawberry.extensions import ParserCache, ValidationCache

from service.api.declaring import Context
from service.api.http.requests import caller_of
from service.api.schema import build_schema
from service.bootstrap import bootstrap
from service.server import probes
from service.server.http_server import Server, listen, run
from service.settings import read_settings
from service.telemetry.logs import configure_logging


async def serve(port: int) -> None:
    settings = read_settings(os.environ)
    configure_logging(settings)
    async with bootstrap(settings) as app:

        class View(GraphQL):
            async def get_context(self, request: Request, response: object) -> Context:
                return Context(app, await caller_of(app, request))

        schema = build_schema(app.catalogue)
        schema.extensions = [ParserCache, ValidationCache]
        routes = [Route("/graphql", View(schema)), *probes.routes(app)]
        gc.freeze()
        await Server(app, Starlette(routes=routes)).serve([listen("127.0.0.1", port)])


if __name__ == "__main__":
    run(serve(int(sys.argv[-1])))
