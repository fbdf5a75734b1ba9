"""REST does all that GraphQL does, and says the same."""

from functools import partial

import pytest
from graphql import get_named_type, is_object_type

from service.api.rest.endpoints import ENDPOINTS
from tests.harness import ApiError, Party, eventually
from tests.service.api.asking import SCHEMA, over_graphql, over_rest
from tests.service.api.operations import ADMINS, OPERATIONS, SERVICES, Cast

# Each call makes or ends a token, so there is no asking twice.
UNREPEATABLE = (
    *("createGuest", "renewToken", "recover", "rescue", "signInPlayer"),
    *("deleteMe", "deleteMeWithSecret", "signOut"),
)


def test_every_root_field_and_every_field_with_arguments_has_an_endpoint():
    roots = (SCHEMA.query_type, SCHEMA.mutation_type, SCHEMA.subscription_type)
    needed = {
        f"{kind.name}.{name}"
        for kind in SCHEMA.type_map.values()
        if is_object_type(kind) and not kind.name.startswith("__")
        for name, field in kind.fields.items()
        if kind in roots or field.args
    }
    assert needed - {endpoint.operation.coordinate for endpoint in ENDPOINTS} == set()
    declared = {(endpoint.operation.coordinate, endpoint.name) for endpoint in ENDPOINTS}
    assert declared == {(operation.field, operation.route) for operation in OPERATIONS}


def test_every_graphql_argument_can_be_given_over_rest():
    renamed = {"id": "Id", "game": "game", "inviteCode": "code", "commandId": "Idempotency-Key"}
    for coordinate in {endpoint.operation.coordinate for endpoint in ENDPOINTS}:
        offered = []
        for endpoint in (each for each in ENDPOINTS if each.operation.coordinate == coordinate):
            offered += [parameter.name for parameter in endpoint.parameters]
            offered += getattr(endpoint.body_type, "__struct_encode_fields__", ())
        owner, name = coordinate.split(".")
        arguments = SCHEMA.get_type(owner).fields[name].args
        inputs = [arguments[name] for name in ("input", "filter") if name in arguments]
        for argument in get_named_type(inputs[0].type).fields if inputs else arguments:
            is_renamed = argument in renamed and renamed[argument] in " ".join(offered)
            assert argument in offered or is_renamed, f"{coordinate} takes {argument}"


def answer_of(client, operation, arguments, ask):
    try:
        data = ask(client, operation, arguments)
    except ApiError as error:
        return None if error.code == "NOT_FOUND" else (error.code, error.rule, error.message)
    if operation.route == "getRecord":
        del data["exportedAt"], data["signature"]
    if operation.route == "getMyData":
        del data["exportedAt"]
    if operation.route == "say":
        del data["at"]
    return data


@pytest.fixture(scope="module")
def rated_player(api):
    table = Party(api, "wishes", 3, visibility="PUBLIC").finish()
    query = '{ leaderboard(game: "wishes") { nodes { rank } } }'
    eventually(lambda: table.host.ask(query)["leaderboard"]["nodes"])
    return table.host


@pytest.mark.parametrize(
    "operation", [each for each in OPERATIONS if each.route not in UNREPEATABLE], ids=str
)
def test_both_apis_give_the_same_data_or_the_same_refusal(api, rated_player, operation):
    """A command is sent twice under one id, which gives the first outcome again."""
    cast = Cast(api)
    if operation.route in ("listResults", "listMyResults"):
        cast.owner = rated_player
    arguments = operation.scene(cast) | operation.given
    if operation.field.startswith("Mutation."):
        arguments["commandId"] = "once"
    for role in ("stranger", "owner", "admin" if operation.outcomes is ADMINS else "referee"):
        answer = partial(answer_of, getattr(cast, role), operation, arguments)
        for _ in range(20):  # The follower may come between the two.
            by_rest, by_graphql = answer(over_rest), answer(over_graphql)
            if by_rest == by_graphql:
                break
        assert by_rest == by_graphql


@pytest.mark.parametrize(
    "operation", [each for each in OPERATIONS if each.route in UNREPEATABLE], ids=str
)
def test_what_cannot_be_asked_twice_has_the_same_fields(api, operation):
    answers = []
    for ask in (over_rest, over_graphql):
        cast = Cast(api)
        client = cast.service if operation.outcomes is SERVICES else cast.owner
        data = ask(client, operation, operation.scene(cast) | operation.given)
        answers.append(list(data) if isinstance(data, dict) else data)
    assert answers[0] == answers[1]
