"""The OpenAPI document, and Swagger UI on it. Each file is made when it is first asked for."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import cache, partial
from importlib.metadata import distribution
from pathlib import Path

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from domain.game.catalogue import Catalogue
from service.api.rest.caching import revalidated
from service.api.rest.openapi import openapi_document
from service.api.routes import PREFIX

_PAGE = b"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Fairtable's REST API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="docs/swagger-ui.css">
<main id="docs"></main>
<script src="docs/swagger-ui.js"></script>
<script src="docs/start.js"></script>
</html>
"""
_START = b"""SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#docs",
  deepLinking: true,
  defaultModelsExpandDepth: -1,
});
"""
_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "frame-ancestors 'none'"
)


def docs_files(catalogue: Catalogue) -> dict[str, Callable[[Request], Awaitable[Response]]]:
    files: dict[str, tuple[str, Callable[[], bytes]]] = {
        "openapi.json": (
            "application/json",
            lambda: msgspec.json.encode(openapi_document(catalogue)),
        ),
        "docs": ("text/html", lambda: _PAGE),
        "docs/start.js": ("text/javascript", lambda: _START),
        "docs/swagger-ui.js": ("text/javascript", partial(_swagger_file, "swagger_bundle.js")),
        "docs/swagger-ui.css": ("text/css", partial(_swagger_file, "swagger_style.css")),
    }
    return {
        f"{PREFIX}/{name}": partial(_serve, media_type, cache(make))
        for name, (media_type, make) in files.items()
    }


async def _serve(media_type: str, make: Callable[[], bytes], request: Request) -> Response:
    response = revalidated(request, await asyncio.to_thread(make), media_type)
    response.headers["Content-Security-Policy"] = _POLICY
    return response


def _swagger_file(name: str) -> bytes:
    """Reads one of Swagger UI's files. Importing `offapi` would load 9 MB of other viewers."""
    return Path(str(distribution("offapi").locate_file(f"offapi/{name}"))).read_bytes()
