"""Changes to a contract that could break a client. Each function takes the old text and the new."""

import json
from collections.abc import Iterator

from graphql import DangerousChangeType, build_schema, find_breaking_changes, find_dangerous_changes

from service.api.contracts.schema_breaks import Comparison, Flow, Json


def graphql_breaks(old_text: str, new_text: str) -> Iterator[str]:
    old, new = build_schema(old_text), build_schema(new_text)
    yield from (change.description for change in find_breaking_changes(old, new))
    for risk in find_dangerous_changes(old, new):
        if risk.type is DangerousChangeType.ARG_DEFAULT_VALUE_CHANGE:
            yield risk.description


def record_breaks(old_text: str, new_text: str) -> Iterator[str]:
    """Old records must fit the new schema, and old verifiers must read new records."""
    old, new = json.loads(old_text), json.loads(new_text)
    comparison = Comparison(old, new)
    found = (change for flow in Flow for change in comparison.breaks(old, new, flow, "the record"))
    yield from dict.fromkeys(found)


def openapi_breaks(old_text: str, new_text: str) -> Iterator[str]:
    old, new = json.loads(old_text), json.loads(new_text)
    comparison = Comparison(old, new)
    for path, operations in old["paths"].items():
        for method, was in operations.items():
            place = f"{method.upper()} {path}"
            now = new["paths"].get(path, {}).get(method)
            if now is None:
                yield f"{place} was removed."
                continue
            if now["operationId"] != was["operationId"]:
                yield f"{place} has another operationId."
            if now["security"] and now["security"] != was["security"]:
                yield f"{place} needs another sign-in."
            yield from _parameter_breaks(comparison, was, now, place)
            yield from _body_breaks(comparison, was, now, place)
            yield from _response_breaks(comparison, was, now, place)


def _parameter_breaks(comparison: Comparison, was: Json, now: Json, place: str) -> Iterator[str]:
    old, new = (
        {f"{each['in']} parameter {each['name']}": each for each in operation["parameters"]}
        for operation in (was, now)
    )
    for name, parameter in new.items():
        if parameter["required"] and not old.get(name, {}).get("required"):
            yield f"{place} now needs the {name}."
    for name, parameter in old.items():
        if name not in new:
            yield f"{place} lost the {name}."
        else:
            schemas = parameter["schema"], new[name]["schema"]
            yield from comparison.breaks(*schemas, Flow.REQUEST, f"{place}, {name}")


def _body_breaks(comparison: Comparison, was: Json, now: Json, place: str) -> Iterator[str]:
    old, new = was.get("requestBody", {}), now.get("requestBody", {})
    if new.get("required") and not old.get("required"):
        yield f"{place} now needs a body."
    yield from _content_breaks(comparison, old, new, Flow.REQUEST, f"{place}, body")


def _response_breaks(comparison: Comparison, was: Json, now: Json, place: str) -> Iterator[str]:
    for status, response in was["responses"].items():
        if status not in now["responses"]:
            yield f"{place} no longer answers {status}."
            continue
        old, new = comparison.resolved(response, now["responses"][status])
        for header in sorted(old.get("headers", {}).keys() - new.get("headers", {}).keys()):
            yield f"{place}, reply {status} lost the header {header}."
        yield from _content_breaks(comparison, old, new, Flow.REPLY, f"{place}, reply {status}")


def _content_breaks(
    comparison: Comparison, old: Json, new: Json, flow: Flow, place: str
) -> Iterator[str]:
    for media_type, was in old.get("content", {}).items():
        if now := new.get("content", {}).get(media_type):
            yield from comparison.breaks(was["schema"], now["schema"], flow, place)
        else:
            yield f"{place} is no longer {media_type}."
