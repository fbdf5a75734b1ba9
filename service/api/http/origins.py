"""Which other sites' pages may call the API.

Tokens are not cookies, so credentials are not allowed.
"""

from collections.abc import Collection, Mapping

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

_PREFLIGHT_SECONDS = 7200  # The most that Chromium honours.


def allowing(origins: Collection[str], application: ASGIApp) -> ASGIApp:
    if not origins:
        return application
    return CORSMiddleware(
        application,
        allow_origins=origins,
        allow_methods=["*"],
        allow_headers=["*"],
        expose_headers=[
            "ETag",
            "Link",
            "Location",
            "Retry-After",
            "Content-Disposition",
            "X-Request-Id",
        ],
        max_age=_PREFLIGHT_SECONDS,
    )


def may_open_socket(headers: Mapping[str, str], origins: Collection[str]) -> bool:
    """Whether a page of that origin may open a WebSocket, to which browsers apply no CORS."""
    origin = headers.get("origin")
    if origin is None or origin in origins or "*" in origins:
        return True
    # A proxy may have replaced `Host`. A page can't set either header.
    hosts = f"{headers.get('host', '')},{headers.get('x-forwarded-host', '')}".lower().split(",")
    return origin.partition("://")[2] in filter(None, map(str.strip, hosts))
