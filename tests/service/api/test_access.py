"""Who may do what: every operation and route, as each kind of caller."""

import pytest

from service.server.application import Api
from tests.harness import ApiError
from tests.service.api.asking import SCHEMA, over_graphql, over_rest, routes_of
from tests.service.api.operations import OK, OPERATIONS, ROLES, Cast

# Each route that is no operation, with a path that it serves and the status that all callers get.
OTHER_ROUTES = {
    "/": ("/", 200),
    "/static/{name:path}": ("/static/index.html", 200),
    "/graphql": ("/graphql?query={__typename}", 200),
    "/graphiql/{name}": ("/graphiql/graphiql.css", 200),
    "/healthz": ("/healthz", 200),
    "/readyz": ("/readyz", 200),
    "/.well-known/jwks.json": ("/.well-known/jwks.json", 200),
    "/v1/openapi.json": ("/v1/openapi.json", 200),
    "/v1/docs": ("/v1/docs", 200),
    "/v1/docs/start.js": ("/v1/docs/start.js", 200),
    "/v1/docs/swagger-ui.js": ("/v1/docs/swagger-ui.js", 200),
    "/v1/docs/swagger-ui.css": ("/v1/docs/swagger-ui.css", 200),
    "/v1": ("/v1", 404),
    "/v1/{unknown:any_path}": ("/v1/other", 404),
}

# With no token, GraphQL says that there is no caller, and REST that one is needed.
EMPTY_FOR_NOBODY = {"Query.me": None, "Query.myRoles": []}


def outcome_of(ask, client, operation, arguments):
    try:
        data = ask(client, operation, arguments)
    except ApiError as error:
        return error.code
    if client.token is None and EMPTY_FOR_NOBODY.get(operation.field, "data") == data:
        return "UNAUTHENTICATED"
    return "NOT_FOUND" if data is None else OK


@pytest.mark.parametrize("operation", OPERATIONS, ids=str)
def test_each_caller_gets_what_the_table_says_from_both_apis(api, operation):
    changes = operation.field.startswith("Mutation.")
    cast, scene = Cast(api), None
    for ask in (over_rest, over_graphql):
        outcomes = {}
        for role in ROLES:
            scene = scene or operation.scene(cast)
            outcomes[role] = outcome_of(
                ask, getattr(cast, role), operation, scene | operation.given
            )
            if changes and outcomes[role] == OK:
                scene = None
        assert outcomes == dict(zip(ROLES, operation.outcomes, strict=True)), ask.__name__
        if operation.route in ("deleteMe", "deleteMeWithSecret", "erasePlayer", "signOut"):
            cast = Cast(api)
        if operation.route == "setRecoverySecret":  # A second one would need the first.
            cast = Cast(api)


def test_the_other_routes_treat_all_callers_alike(api):
    cast = Cast(api)
    for path, status in OTHER_ROUTES.values():
        for role in ROLES:
            reply = api.http.get(path, headers=getattr(cast, role).headers)
            assert reply.status_code == status, (path, role)


def test_the_table_lists_every_query_mutation_and_subscription():
    roots = (SCHEMA.query_type, SCHEMA.mutation_type, SCHEMA.subscription_type)
    fields = {f"{root.name}.{name}" for root in roots for name in root.fields}
    assert fields - {operation.field for operation in OPERATIONS} == set()


def test_the_tables_list_every_route(api):
    operations = routes_of(api)
    assert set(operations) == {operation.route for operation in OPERATIONS}
    served = {route.path for route in api.app[Api].routes}
    assert served - {f"/v1{path}" for _, path, _ in operations.values()} == set(OTHER_ROUTES)
