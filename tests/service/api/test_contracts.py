import json
from functools import reduce
from operator import getitem

import pytest
from openapi_spec_validator import OpenAPIV31SpecValidator

from service.api.contracts import (
    CURRENT,
    RELEASED,
    breaking_changes,
    generate,
    intended_breaks,
    read,
)

GONE = object()
TEXT = {"type": "string"}
MATCH = "components schemas Match"
PLAY = "components schemas PlayBody"
GET_MATCH = "paths /v1/matches/{matchId} get"
RECORD = "$defs Record"


@pytest.fixture(scope="module")
def contracts():
    return generate()


def test_the_published_contracts_are_what_the_code_gives(contracts):
    published = read(CURRENT)
    stale = [name for name, text in contracts.items() if text != published.get(name)]
    assert stale == [], "Run `make contracts`."


def test_only_the_intended_changes_break_a_client_of_the_last_release(contracts):
    assert breaking_changes(read(RELEASED), contracts) == intended_breaks()


@pytest.mark.parametrize(
    "released", sorted(RELEASED.glob("record*.json")), ids=lambda path: path.name
)
def test_the_schema_of_a_released_format_never_changes(released):
    assert (CURRENT / released.name).read_bytes() == released.read_bytes()


def test_the_openapi_document_is_valid_and_describes_all_that_it_names(contracts):
    document = json.loads(contracts["openapi.json"])
    OpenAPIV31SpecValidator(document).validate()
    for operations in document["paths"].values():
        for operation in operations.values():
            assert operation["summary"]
            assert all(parameter["description"] for parameter in operation["parameters"])
    for name, schema in document["components"]["schemas"].items():
        assert name.isalnum()
        if not name.startswith("Record"):  # Those are specified in docs/record.md.
            parts = [schema, *schema.get("properties", {}).values()]
            assert all(part.get("description") for part in parts), name


def breaks_after(contracts, name, path, value):
    document = json.loads(contracts[name])
    *above, last = (int(key) if len(key) == 1 else key for key in path.split())
    holder = reduce(getitem, above, document)
    if value is GONE:
        del holder[last]
    else:
        holder[last] = value(holder[last]) if callable(value) else value
    return breaking_changes(contracts, contracts | {name: json.dumps(document)})


def nullable(schema):
    return {"anyOf": [schema, {"type": "null"}]}


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        ("paths /v1/games", GONE, "GET /v1/games was removed"),
        ("paths /v1/games get security", [{"bearer": []}], "needs another sign-in"),
        (f"{GET_MATCH} operationId", "match", "another operationId"),
        (f"{GET_MATCH} parameters 1", GONE, "lost the query parameter version"),
        (f"{GET_MATCH} parameters 1 required", True, "now needs the query parameter version"),
        (f"{GET_MATCH} parameters 1 schema maximum", 10, "had the maximum"),
        (f"{GET_MATCH} parameters 3 schema default", True, "had the default False"),
        (f"{GET_MATCH} responses 304", GONE, "no longer answers 304"),
        (f"{GET_MATCH} responses 200 headers ETag", GONE, "lost the header ETag"),
        (f"{GET_MATCH} responses 200 content application/json", GONE, "no longer application/json"),
        ("paths /v1/matches/{matchId}/join post requestBody required", True, "now needs a body"),
        (f"{MATCH} properties version", GONE, "Match.version was removed"),
        (f"{MATCH} properties version", TEXT, "Match.version had the type integer"),
        (f"{MATCH} properties version", nullable, "Match.version may now be null"),
        (f"{MATCH} properties waitingFor items", TEXT, "Match.waitingFor[] had the type"),
        (f"{MATCH} required 0", GONE, "may now be missing"),
        (f"{PLAY} required", ["move", "text"], "PlayBody.text is now required"),
        (f"{PLAY} properties text", TEXT, "PlayBody.text may no longer be null"),
        (f"{PLAY} properties move maxLength", 3, "PlayBody.move had the maxLength None"),
        ("components schemas Visibility enum", ["PUBLIC"], "Visibility lost PRIVATE"),
        ("components schemas Table oneOf 0", GONE, "Table lost the kind FriendsForeverTable"),
        ("components schemas WishesTable properties round", GONE, "WishesTable.round was removed"),
        ("components schemas MatchUpdateEvent properties data contentSchema", TEXT, "content had"),
        ("components schemas Problem properties code", GONE, "Problem.code was removed"),
        ("components schemas Record properties seed", GONE, "Record.seed was removed"),
    ],
)
def test_a_change_that_breaks_a_rest_client_is_named(contracts, path, value, said):
    assert said in " ".join(breaks_after(contracts, "openapi.json", path, value))


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (f"{MATCH} properties nickname", TEXT),
        (f"{MATCH} properties version description", "Other words."),
        (f"{MATCH} properties inviteCode", TEXT),
        (f"{PLAY} properties comment", TEXT),
        (f"{PLAY} required", []),
        ("components schemas MatchStatus enum", lambda values: [*values, "PAUSED"]),
        ("components schemas Table oneOf", lambda kinds: [*kinds, {"$ref": "#/CupsTable"}]),
    ],
)
def test_an_addition_breaks_no_rest_client(contracts, path, value):
    assert breaks_after(contracts, "openapi.json", path, value) == []


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        (f"{RECORD} properties seed", GONE, "Record.seed was removed"),
        (f"{RECORD} properties seed", TEXT, "Record.seed may no longer be null"),
        (f"{RECORD} properties matchId", nullable, "Record.matchId may now be null"),
        (f"{RECORD} properties note", TEXT, "Record.note is new"),
        ("$defs RecordEntry properties hash type", "integer", "RecordEntry.hash had the type"),
    ],
)
def test_a_change_that_breaks_old_records_or_old_verifiers_is_named(contracts, path, value, said):
    assert said in " ".join(breaks_after(contracts, "record-3.schema.json", path, value))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("  waitingFor: [Int!]!", "  awaited: [Int!]!", "waitingFor was removed"),
        ("  seenVersion: Int = null", "  seenVersion: Int!", "seenVersion changed type"),
        ("wholeTruth: Boolean! = false", "wholeTruth: Boolean! = true", "defaultValue"),
    ],
)
def test_a_change_that_breaks_a_graphql_client_is_named(contracts, old, new, said):
    changed = contracts | {"schema.graphql": contracts["schema.graphql"].replace(old, new)}
    assert said in " ".join(breaking_changes(contracts, changed))
