"""The OpenAPI 3.1 document, read off the endpoints."""

from collections import defaultdict
from collections.abc import Iterator
from http import HTTPStatus
from importlib.metadata import version

import msgspec
from graphql import GraphQLSchema

from domain.game.catalogue import Catalogue
from service.api.http.event_stream import MEDIA_TYPE as EVENT_STREAM
from service.api.http.statuses import STATUSES
from service.api.operations import SECTIONS
from service.api.rest.arguments import JSON
from service.api.rest.endpoints import ENDPOINTS, Endpoint, Parameter
from service.api.rest.json_schemas import Json, Schemas
from service.api.rest.problems import PROBLEM_JSON, Problem
from service.api.rest.resources import reply_type
from service.api.rest.webhooks import webhooks
from service.api.schema import build_schema

_INTRODUCTION = """\
Hosts turn-based tabletop games, and can prove what happened in any match.

Get a token from `POST /v1/guests`, or from this server's own sign-in, and send it as \
`Authorization: Bearer <token>`. Send each command on a match with an `Idempotency-Key`, and it is \
safe to repeat. A failure is an RFC 9457 problem with a stable `code`.

Replies have the same fields as the GraphQL API at `/graphql`. Moves, effects, tables and editions \
name their kind in `type`. Later releases and plug-in games add fields, kinds and enum values, so \
pass over those that you don't know.
"""
_EVENTS = "Server-sent events, each with this schema: `update`s, then `complete` or a `problem`."
_FAILURES = {"4XX": "Refused", "5XX": "Failed"}
_TEXT = {"type": "string"}
_HEADERS = {
    "ETag": "Send it as `If-None-Match` to get 304 while the reply is the same.",
    "Location": "The path of what was created.",
    "Retry-After": "The seconds to wait before trying again.",
}
_IF_NONE_MATCH = {
    "name": "If-None-Match",
    "in": "header",
    "required": False,
    "description": "The `ETag` of the reply that you have.",
    "schema": _TEXT,
}


def openapi_document(catalogue: Catalogue) -> Json:
    graphql = build_schema(catalogue)
    schemas = Schemas(graphql)
    tags = []
    paths: defaultdict[str, Json] = defaultdict(dict)
    for module, operations in SECTIONS.items():
        tag = module.__name__.rpartition(".")[2].capitalize()
        tags.append({"name": tag, "description": module.__doc__})
        for endpoint in (one for one in ENDPOINTS if one.operation in operations):
            operation = {"tags": [tag], **_operation(endpoint, graphql, schemas)}
            paths[endpoint.path][endpoint.method.lower()] = operation
    hooks = webhooks(graphql, schemas)
    problems = dict(_problems(schemas))
    bearer = {"type": "http", "scheme": "bearer", "description": "A player's token."}
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Fairtable",
            "version": version("fairtable"),
            "description": _INTRODUCTION,
            "license": {"name": "MIT", "identifier": "MIT"},
        },
        "tags": tags,
        "paths": dict(paths),
        "webhooks": hooks,
        "components": {
            "securitySchemes": {"bearer": bearer},
            "responses": problems,
            "schemas": dict(sorted(schemas.components.items())),
        },
    }


def _operation(endpoint: Endpoint, graphql: GraphQLSchema, schemas: Schemas) -> Json:
    summary, *more = endpoint.operation.paragraphs
    parameters = [_parameter(parameter, schemas) for parameter in endpoint.parameters]
    responses = {str(endpoint.route.status): _success(endpoint, graphql, schemas)}
    if endpoint.has_etag:
        parameters.append(_IF_NONE_MATCH)
        responses["304"] = {"description": "The reply is the one that you have."}
    responses |= {
        key: {"$ref": f"#/components/responses/{name}"} for key, name in _FAILURES.items()
    }
    operation: Json = {
        "operationId": endpoint.name,
        "summary": (endpoint.route.summary or summary).removesuffix("."),
        "description": " ".join([*more, f"In GraphQL: `{endpoint.operation.coordinate}`."]),
        "security": [{"bearer": []}] if endpoint.needs_token else [],
        "parameters": parameters,
    }
    if endpoint.body_type is not None:
        operation["requestBody"] = {
            "required": any(field.required for field in msgspec.structs.fields(endpoint.body_type)),
            "content": {JSON: {"schema": schemas.of_annotation(endpoint.body_type)}},
        }
    return operation | {"responses": responses}


def _parameter(parameter: Parameter, schemas: Schemas) -> Json:
    argument = parameter.argument
    schema = schemas.of_annotation(argument.annotation)
    description = schema.pop("description")
    if argument.default is None:  # It is left out, since a URL has no null.
        (schema,) = (option for option in schema["anyOf"] if option != {"type": "null"})
    elif not argument.required:
        schema["default"] = argument.default
    return {
        "name": parameter.name,
        "in": parameter.place,
        "required": argument.required,
        "description": description,
        "schema": schema,
    }


def _success(endpoint: Endpoint, graphql: GraphQLSchema, schemas: Schemas) -> Json:
    described: Json = {"description": f"{HTTPStatus(endpoint.route.status).phrase}."}
    if download := endpoint.route.download:
        if download.schema is None:
            return described | {"content": {download.media_type: {"schema": _TEXT}}}
        schema = schemas.of_document(endpoint.operation.name.capitalize(), download.schema())
    else:
        schema = schemas.of_reply(reply_type(graphql, endpoint))
    if endpoint.is_stream:
        events = [
            schemas.of_event("update", schema),
            schemas.of_event("complete", None),
            schemas.of_event("problem", schemas.of_annotation(Problem)),
        ]
        return {"description": _EVENTS, "content": {EVENT_STREAM: {"schema": {"oneOf": events}}}}
    if endpoint.has_etag or endpoint.route.location:
        described["headers"] = _header("ETag" if endpoint.has_etag else "Location")
    return described | {"content": {JSON: {"schema": schema}}}


def _header(name: str) -> Json:
    return {name: {"description": _HEADERS[name], "schema": _TEXT}}


def _problems(schemas: Schemas) -> Iterator[tuple[str, Json]]:
    content = {PROBLEM_JSON: {"schema": schemas.of_annotation(Problem)}}
    schemas.components["Code"]["description"] = "A stable name for why a request failed."
    by_status = sorted((status, code) for code, status in STATUSES.items())
    for key, name in _FAILURES.items():
        codes = (f"{status} {code}" for status, code in by_status if status // 100 == int(key[0]))
        described = {"description": f"{', '.join(codes)}.", "headers": _header("Retry-After")}
        yield name, described | {"content": content}
