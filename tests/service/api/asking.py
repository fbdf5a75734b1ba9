"""Asks either API for an operation, from the same arguments, and gives the data in REST's form."""

import json

from graphql import get_named_type, is_abstract_type, is_input_object_type, is_leaf_type

from domain.game.catalogue import installed_games
from service.api.schema import build_schema
from tests.service.api.operations import OPERATIONS
from tests.service.api.rest.client import Rest, contract_of, data_of

SCHEMA = build_schema(installed_games())
_APART = {operation.field for operation in OPERATIONS}
_REST_NAMES = {
    "id": ("matchId", "disputeId", "playerId", "seekId"),
    "game": ("gameId",),
    "inviteCode": ("code",),
}
_PARENTS = {"Match": "match", "Game": "games", "Player": "player"}
_OTHER_GAMES = ("FriendsForever", "Glamour")


def routes_of(server):
    return {
        described["operationId"]: (method.upper(), path.removeprefix("/v1"), described)
        for path, methods in contract_of(server).document["paths"].items()
        for method, described in methods.items()
    }


def over_rest(client, operation, arguments):
    method, template, described = routes_of(client.server)[operation.route]
    path, rest = template.format(**arguments), Rest(client)
    query = _named(
        [each["name"] for each in described["parameters"] if each["in"] == "query"], arguments
    )
    if operation.field.startswith("Subscription."):
        with rest.events(path, **query) as events:
            return next(events).data
    body = None
    if "requestBody" in described:
        name = described["requestBody"]["content"]["application/json"]["schema"]["$ref"]
        schemas = contract_of(client.server).document["components"]["schemas"]
        body = _named(schemas[name.rpartition("/")[2]]["properties"], arguments)
    headers = {"Idempotency-Key": arguments["commandId"]} if "commandId" in arguments else {}
    return data_of(rest.send(method, path, params=query, json=body, headers=headers))


def over_graphql(client, operation, arguments):
    owner, name = operation.field.split(".")
    parents = [f"Query.{_PARENTS[owner]}"] if owner in _PARENTS else []
    declared, variables, calls = [], {}, []
    for coordinate in (*parents, operation.field):
        given = graphql_arguments(_field(coordinate).args, arguments)
        variables |= given
        declared += [f"${key}: {_field(coordinate).args[key].type}" for key in given]
        calls.append(coordinate.split(".")[1] + _listed(f"{key}: ${key}" for key in given))
    selection = _selection(_field(operation.field).type, all_games=owner == "Game")
    kind = "query" if parents else owner.lower()
    nested = " { id " if owner == "Game" else " { "
    query = f"{kind}{_listed(declared)} {{ {nested.join(calls)} {selection} {'}' * len(calls)}"
    if owner == "Subscription":
        with client.subscribe(query, **variables) as results:
            return next(results)[name]
    (data,) = client.ask(query, **variables).values()
    if owner == "Game":
        (data,) = (game for game in data if game["id"] == arguments["gameId"])
    data = data[name] if parents else data
    return json.loads(data) if name in ("record", "myData") else data


def _field(coordinate):
    owner, name = coordinate.split(".")
    return SCHEMA.get_type(owner).fields[name]


def _listed(parts):
    joined = ", ".join(parts)
    return f"({joined})" if joined else ""


def _named(names, arguments):
    return {name: arguments[name] for name in names if name in arguments}


def graphql_arguments(declared, arguments):
    given = {}
    for name, argument in declared.items():
        if is_input_object_type(kind := get_named_type(argument.type)) and name not in (
            "proof",
            "bank",
        ):
            given[name] = graphql_arguments(kind.fields, arguments)
        for value in _named((name, *_REST_NAMES.get(name, ())), arguments).values():
            given[name] = value
    return given


def _selection(kind, all_games):
    """Every field that has no route of its own."""
    kind = get_named_type(kind)
    if is_leaf_type(kind):
        return ""
    if is_abstract_type(kind):
        parts = ["type: __typename"] + [
            f"... on {one.name} {_selection(one, all_games)}"
            for one in SCHEMA.get_possible_types(kind)
            if all_games or not one.name.startswith(_OTHER_GAMES)
        ]
    else:
        parts = [
            f"{name} {_selection(field.type, all_games)}"
            for name, field in kind.fields.items()
            if f"{kind.name}.{name}" not in _APART
        ]
    return f"{{ {' '.join(parts)} }}"
