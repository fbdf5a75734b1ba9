"""Refusals as RFC 9457 problem documents."""

from http import HTTPStatus
from typing import Annotated

import msgspec
from starlette.responses import Response

from domain.values import doc
from domain.values.errors import Code, Refusal
from service.api.http.caching import NOT_STORED
from service.api.http.statuses import retry_header, status_of

PROBLEM_JSON = "application/problem+json"


class Problem(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True):
    """Why a request failed, in the form of RFC 9457. Branch on `code`."""

    type: Annotated[str, doc("Always `about:blank`: `code` tells problems apart.")]
    title: Annotated[str, doc("The name of the HTTP status.")]
    status: Annotated[int, doc("The HTTP status.")]
    detail: Annotated[str, doc("The cause, and what to do about it, for a person.")]
    code: Annotated[Code, doc("The same stable code as GraphQL's `extensions.code`.")]
    reason: Annotated[
        str | None, doc("A stable name for the cause, or else the code again. More may be added.")
    ] = None
    field: Annotated[str | None, doc("The input that was at fault.")] = None
    rule: Annotated[str | None, doc("The id of the game's rule that refused a move.")] = None
    retry_after: Annotated[int | None, doc("The seconds to wait before trying again.")] = None


class HttpMistake(Refusal):
    """Bad input for which HTTP has a status of its own."""

    def __init__(self, status: int, message: str, headers: dict[str, str]) -> None:
        super().__init__(Code.BAD_INPUT, message)
        self.status = status
        self.headers = headers


def problem_response(refusal: Refusal, status: int | None = None) -> Response:
    status, headers = status or status_of(refusal), NOT_STORED | retry_header(refusal)
    if isinstance(refusal, HttpMistake):
        status, headers = refusal.status, headers | refusal.headers
    if refusal.code is Code.UNAUTHENTICATED:
        headers["WWW-Authenticate"] = "Bearer"
    problem = Problem(
        type="about:blank",
        title=HTTPStatus(status).phrase,
        status=status,
        # A message may quote the request, in which an escape can stand for an unpaired surrogate.
        detail=refusal.message.encode(errors="backslashreplace").decode(),
        code=refusal.code,
        reason=refusal.reason,
        field=refusal.field,
        rule=refusal.rule,
        retry_after=refusal.retry_after,
    )
    return Response(msgspec.json.encode(problem), status, headers, PROBLEM_JSON)
