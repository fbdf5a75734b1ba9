"""A refusal's HTTP status and headers."""

from domain.values.errors import Code, Refusal

STATUSES = {
    Code.UNAUTHENTICATED: 401,
    Code.FORBIDDEN: 403,
    Code.NOT_FOUND: 404,
    Code.BAD_INPUT: 400,
    Code.ILLEGAL_MOVE: 422,
    Code.NOT_YOUR_TURN: 409,
    Code.STALE_VERSION: 409,
    Code.COMMAND_ID_REUSED: 422,
    Code.MATCH_FULL: 409,
    Code.WRONG_STATUS: 409,
    Code.HISTORY_CHANGED: 409,
    Code.RATE_LIMITED: 429,
    Code.TOO_LARGE: 413,
    Code.UNAVAILABLE: 503,
    Code.INTERNAL: 500,
}


def status_of(refusal: Refusal) -> int:
    return STATUSES[refusal.code]


def retry_header(refusal: Refusal) -> dict[str, str]:
    return {} if refusal.retry_after is None else {"Retry-After": str(refusal.retry_after)}
