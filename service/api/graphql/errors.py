"""Errors as clients get them, on every transport: with a code, and with no internals."""

from collections.abc import Iterable
from typing import Any

from graphql import GraphQLError

from domain.values.errors import Code, Refusal
from service.telemetry.failures import public_refusal

Failure = dict[str, Any]


class RequestFailed(Exception):
    """The operation gave no data at all: it never ran, or its stream broke off."""

    def __init__(self, errors: Iterable[BaseException]) -> None:
        self.refusals, self.errors = zip(*map(_explained, errors), strict=True)


def formatted(error: BaseException) -> Failure:
    return _explained(error)[1]


def failure_of(refusal: Refusal) -> Failure:
    """The GraphQL error for a refusal that `public_refusal` has already counted and masked."""
    extensions: dict[str, Any] = {"code": refusal.code, "reason": refusal.reason}
    if refusal.field is not None:
        extensions["field"] = refusal.field
    if refusal.rule is not None:
        extensions["rule"] = refusal.rule
    if refusal.retry_after is not None:
        extensions["retryAfter"] = refusal.retry_after
    # A syntax error quotes the query, in which an escape can stand for an unpaired surrogate.
    message = refusal.message.encode(errors="backslashreplace").decode()
    return {"message": message, "extensions": extensions}


def _explained(error: BaseException) -> tuple[Refusal, Failure]:
    refusal = public_refusal(_cause(error))
    located: Failure = dict(error.formatted) if isinstance(error, GraphQLError) else {}
    return refusal, located | failure_of(refusal)


def _cause(error: BaseException) -> BaseException:
    """The refusal for an error. graphql-core's complaints are the client's fault, others ours."""
    if not isinstance(error, GraphQLError):
        return error
    original = error.original_error
    if isinstance(original, Refusal):
        return original
    if error.path is None or (isinstance(original, GraphQLError) and original.nodes):
        return Refusal(Code.BAD_INPUT, error.message)
    return original or error
