"""Schemathesis, on both APIs. Real ids and tokens are mixed in, to reach the use cases."""

import dataclasses
from random import Random

import pytest
import schemathesis
from graphql import (
    ArgumentNode,
    FieldNode,
    NameNode,
    SelectionSetNode,
    Visitor,
    build_client_schema,
    execute_sync,
    introspection_from_schema,
    parse,
    print_ast,
    value_to_literal,
    visit,
)
from msgspec import json
from schemathesis import checks

from domain.game.catalogue import installed_games
from service.api.rest.openapi import openapi_document
from tests.service.api.asking import SCHEMA, graphql_arguments
from tests.service.api.operations import OK, OPERATIONS, ROLES, Cast

SEED = 5
INTROSPECTION = introspection_from_schema(SCHEMA)
PUBLISHED = build_client_schema(INTROSPECTION)


def configured(examples, mode):
    generation = {"max-examples": examples, "mode": mode, "database": "none"}
    return schemathesis.Config.from_dict(
        {"seed": SEED, "suppress-health-check": ["all"], "generation": generation}
    )


# The live lists never end, and Schemathesis reads a reply to its end.
rest = schemathesis.openapi.from_dict(
    json.decode(json.encode(openapi_document(installed_games()))), config=configured(6, "all")
).exclude(
    operation_id=[
        "followLobby",
        "followMyTurns",
        "followNotices",
        "followMyNotices",
        "followTableTalk",
        "followPresence",
    ]
)
graphql = schemathesis.graphql.from_dict(INTROSPECTION, config=configured(8, "positive"))
graphql.location = "/graphql"


class Trial:
    """All the cases of one operation. The first is wholly real, and later ones only in part."""

    def __init__(self, server):
        self.server, self.rng = server, Random(SEED)
        self.operation, self.accepted, self.is_first = None, False, True

    def next_case(self, is_wanted):
        if self.operation is None:
            self.operation = next(filter(is_wanted, OPERATIONS))
        else:
            self.is_first = False
        if self.is_first or self.operation.route in ("deleteMe", "deleteMeWithSecret", "signOut"):
            self.cast = Cast(self.server)
            # Only the stream of a match that is over comes to an end.
            scene = Cast.over if self.operation.route == "followMatch" else self.operation.scene
            self.real = scene(self.cast) | self.operation.given
        outcomes = dict(zip(ROLES[1:], self.operation.outcomes[1:], strict=True))
        allowed = [role for role in outcomes if outcomes[role] == OK] or ["owner"]
        role = self.rng.choice(allowed if self.keeps_real(0.8) else ROLES)
        return getattr(self.cast, role).headers

    def keeps_real(self, share):
        return self.is_first or self.rng.random() < share

    def mixed(self, made_up, share):
        names = (name for name in made_up if name in self.real and self.keeps_real(share))
        return made_up | {name: self.real[name] for name in names}


@pytest.fixture
def trial(api):
    trial = Trial(api)
    yield trial
    assert trial.accepted or OK not in trial.operation.outcomes, "Every case was refused."


@rest.parametrize()
def test_no_request_gets_a_server_error_or_a_reply_outside_the_schema(case, trial):
    name = case.operation.definition.raw["operationId"]
    headers = trial.next_case(lambda operation: operation.route == name)
    case.path_parameters = trial.mixed(case.path_parameters, 0.85)
    if trial.is_first:
        names = (parameter.name for parameter in case.operation.query)
        case.query = {name: trial.real[name] for name in names if name in trial.real}
    if isinstance(case.body, dict):
        case.body = trial.mixed(case.body, 0.5)
    response = case.call(trial.server.url, headers=headers, timeout=30)
    assert b'"INTERNAL"' not in response.content
    trial.accepted |= response.status_code < 300
    if response.status_code != 405:  # It tries methods that the document doesn't describe.
        case.validate_response(response, checks=REPLY_CHECKS)


REPLY_CHECKS = [
    checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


class Mixer(Visitor):
    """Puts real values into a query, and asks for the name of each type."""

    _IDS = ("id", "matchId", "disputeId", "playerId")

    def __init__(self, trial):
        super().__init__()
        self._trial = trial
        owner, name = trial.operation.field.split(".")
        declared = PUBLISHED.get_type(owner).fields[name].args
        given = graphql_arguments(declared, trial.real)
        self._real = {key: value_to_literal(given[key], declared[key].type) for key in given}
        if "input" in given:
            self._real |= {field.name.value: field.value for field in self._real["input"].fields}
        self._keys = list(given)
        if not trial.is_first:
            self._real.pop("input", None)

    def leave_field(self, node, key, parent, path, ancestors):
        if self._trial.is_first and path.count("selections") == 1:
            arguments = tuple(
                ArgumentNode(name=NameNode(value=name), value=self._real[name])
                for name in self._keys
            )
            return dataclasses.replace(node, arguments=arguments)
        return None

    def leave_argument(self, node, *_):
        real = self._real.get(node.name.value)
        if real is not None and self._trial.keeps_real(
            0.9 if node.name.value in self._IDS else 0.6
        ):
            return type(node)(name=node.name, value=real)
        return None

    leave_object_field = leave_argument

    def leave_selection_set(self, node, *_):
        typename = FieldNode(name=NameNode(value="__typename"))
        return SelectionSetNode(selections=(*node.selections, typename))


@graphql.parametrize()
def test_no_query_gets_a_server_error_or_data_outside_the_schema(case, trial):
    headers = trial.next_case(lambda operation: operation.field == case.operation.label)
    document = visit(parse(case.body), Mixer(trial))
    case.body = print_ast(document)
    response = case.call(f"{trial.server.url}/graphql", headers=headers, timeout=30)
    assert response.status_code < 500
    result = response.json()
    errors = result.get("errors", ())
    assert not {error["extensions"]["code"] for error in errors} & {"INTERNAL", "UNAVAILABLE"}
    trial.accepted |= all(len(error.get("path", ())) > 1 for error in errors)
    if data := result.get("data"):
        # Data that fits the schema comes through an executor unchanged.
        again = execute_sync(
            PUBLISHED, document, data, field_resolver=lambda held, info, **_: held[info.path.key]
        )
        assert (again.data, again.errors) == (data, None)
