"""Conditional requests."""

from fairtable_proofs.values import sha256_hex
from starlette.requests import Request
from starlette.responses import Response


def revalidated(request: Request, body: bytes, media_type: str) -> Response:
    """Answers with an ETag, or with 304. The tag hashes the body, which varies by viewer."""
    tag = f'"{sha256_hex(body)[:32]}"'
    headers = {"ETag": tag, "Cache-Control": "private, no-cache", "Vary": "Authorization"}
    held = ",".join(request.headers.getlist("if-none-match")).split(",")
    # A proxy that compresses makes the tag weak.
    if any(candidate.strip().removeprefix("W/") in (tag, "*") for candidate in held):
        return Response(status_code=304, headers=headers)
    return Response(body, headers=headers, media_type=media_type)
