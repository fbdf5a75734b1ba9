"""The page at `/`, and its files. It talks to the service through `/graphql` alone."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from fairtable_proofs.values import sha256_hex
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Route

from domain.game.catalogue import Catalogue
from service.api.web.drawings import drawing_files
from service.api.web.page_settings import provider_origins, settings_module
from service.settings import Settings

# The checkout and the wheel both have `web/` beside `service/`.
STATIC = Path(__file__).parents[3] / "web"

# Not `mimetypes`: it trusts the machine's registry, and a browser refuses a mistyped module.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".txt": "text/plain",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".webp": "image/webp",
    ".woff2": "font/woff2",
}
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "font-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With these two, the browser itself refuses `innerHTML` and the like.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # Always revalidated, so that no browser keeps one release's module beside the next one's.
    "Cache-Control": "no-cache",
}


class _File(NamedTuple):
    body: bytes
    media_type: str
    etag: str


def routes(settings: Settings, catalogue: Catalogue) -> list[BaseRoute]:
    connections = " ".join(("connect-src 'self'", *provider_origins(settings.sign_in)))
    policy = {"Content-Security-Policy": "; ".join((*_POLICY, connections))}
    generated = {"settings.js": _file(settings_module(settings), ".js")}
    for name, body in drawing_files(catalogue).items():
        if (suffix := Path(name).suffix) in _MEDIA_TYPES:
            generated[name] = _file(body, suffix)

    async def serve(request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        file = generated.get(name) or _files().get(name)
        if file is None:
            return PlainTextResponse("Not Found", 404)
        headers = _HEADERS | policy | {"ETag": file.etag}
        if file.etag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        return Response(file.body, media_type=file.media_type, headers=headers)

    return [Route("/", serve), Route("/static/{name:path}", serve)]


@cache
def _files() -> dict[str, _File]:
    paths = (path for path in STATIC.rglob("*") if path.suffix in _MEDIA_TYPES)
    return {
        path.relative_to(STATIC).as_posix(): _file(path.read_bytes(), path.suffix) for path in paths
    }


def _file(body: bytes, suffix: str) -> _File:
    return _File(body, _MEDIA_TYPES[suffix], f'"{sha256_hex(body)[:32]}"')
