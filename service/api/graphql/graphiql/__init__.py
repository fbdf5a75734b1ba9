"""GraphiQL, served from here so that it works offline. `make graphiql` rebuilds `built/`."""

import gzip
import hashlib
from functools import cache
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response

_MEDIA_TYPES = {
    "graphiql.js": "text/javascript",
    "graphiql.css": "text/css",
}
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
)
# Its addresses are relative, so that it also works under a proxy's path prefix.
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Fairtable's GraphQL API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="graphiql/graphiql.css">
<body style="margin: 0">
<div id="graphiql" style="height: 100dvh"></div>
<script type="module" src="graphiql/graphiql.js"></script>
"""


def page() -> Response:
    return HTMLResponse(_PAGE, headers={"Content-Security-Policy": _POLICY, "Vary": "Accept"})


async def asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _MEDIA_TYPES:
        return PlainTextResponse("Not Found", 404)
    packed, tag = _packed(name)
    headers = {"ETag": tag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    if request.headers.get("if-none-match") == tag:
        return Response(status_code=304, headers=headers)
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(packed, 200, headers | {"Content-Encoding": "gzip"}, _MEDIA_TYPES[name])
    return Response(_unpacked(name), 200, headers, _MEDIA_TYPES[name])


@cache
def _packed(name: str) -> tuple[bytes, str]:
    packed = (files(__name__) / "built" / f"{name}.gz").read_bytes()
    return packed, f'W/"{hashlib.sha256(packed).hexdigest()[:16]}"'


@cache
def _unpacked(name: str) -> bytes:
    return gzip.decompress(_packed(name)[0])
