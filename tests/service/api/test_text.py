"""Text stays text."""

from functools import reduce

import pytest
from graphql import get_named_type, is_input_object_type, is_leaf_type, is_non_null_type

from tests.harness import ApiError, Party, refused
from tests.harness.wire import SCHEMA, code_of
from tests.service.api.operations import (
    GUESTS,
    GUESTS_WITHOUT_OIDC,
    OFFICIALS,
    OPERATIONS,
    SERVICES,
)

ROOTS = {"query": "Query", "mutation": "Mutation", "subscription": "Subscription"}

NAMES = [
    "Zoë",
    "Zoe\u0308",
    "美咲",
    "ليلى",
    "מיכל",
    "प्रिया",
    "می\u200cنا",
    "👩🏽\u200d🚀🏳️\u200d🌈",
    "𝒜𝒹𝒶",
    "<script>alert(1)</script>",
    "'; DROP TABLE x; --",
    '"\\u0000"',
    "=1+1",
    "%s {0} $1",
]
NOT_TEXT = ["\0", "\x1b", "\x1f", "\x7f", "\x85", "\ud800", "\udfff"]


def leaves(arguments, path=()):
    for name, argument in arguments.items():
        kind = get_named_type(argument.type)
        if is_input_object_type(kind):
            yield from leaves(kind.fields, (*path, name))
        else:
            yield (*path, name), argument


def text_inputs():
    for operation, root in ROOTS.items():
        for name, field in SCHEMA.get_type(root).fields.items():
            for path, argument in leaves(field.args):
                if get_named_type(argument.type).name in ("String", "ID"):
                    yield pytest.param(operation, name, path, id=".".join((name, *path)))


@pytest.fixture(scope="module")
def sound(api):
    """An official with a seat, and a value for each input that would get past its own check."""
    table = Party(api, "wishes", 3).finish()
    official = api.with_role("referee", "admin", player=table.host.id)
    dispute = official.command(
        "openDispute", "id", "OpenDisputeInput", matchId=table.id, version=1, reason="Why?"
    )
    verdict = next(iter(SCHEMA.get_type("Verdict").values))
    return official, {
        **dict.fromkeys(["id", "matchId"], table.id),
        **dict.fromkeys(["code", "inviteCode"], table.code),
        **dict.fromkeys(["seat", "version", "afterVersion", "seenVersion", "first"], 1),
        "game": "glamour",
        "seats": 2,
        "disputeId": dispute["id"],
        "verdict": verdict,
        "playerId": official.id,
    }


def caller_of(api, field):
    """For an operation that the official may not ask for."""
    outcomes = next(each.outcomes for each in OPERATIONS if each.field == field)
    if outcomes in (SERVICES, OFFICIALS):
        return api.with_role("service")
    return api.guest() if outcomes in (GUESTS, GUESTS_WITHOUT_OIDC) else None


@pytest.mark.parametrize(("operation", "name", "path"), list(text_inputs()))
def test_every_text_input_refuses_what_is_not_text(api, sound, operation, name, path):
    client, values = sound
    client = caller_of(api, f"{ROOTS[operation]}.{name}") or client
    field = SCHEMA.get_type(ROOTS[operation]).fields[name]
    given = {
        (*where,): values.get(where[-1], "word")
        for where, argument in leaves(field.args)
        if where[-1] == "afterVersion"
        or (
            is_non_null_type(argument.type)
            and str(argument.type) not in ("Boolean!", "Visibility!", "BotLevel!")
            and "bank" not in where
        )
    }
    used = {where[0] for where in (*given, path)}
    declared = ", ".join(f"${one}: {field.args[one].type}" for one in used)
    passed = ", ".join(f"{one}: ${one}" for one in used)
    below = "" if is_leaf_type(get_named_type(field.type)) else "{ __typename }"
    query = f"{operation}({declared}) {{ {name}({passed}) {below} }}"
    for character in NOT_TEXT:
        flawed = given | {path: f"{values.get(path[-1], 'word')}{character}"}
        variables = {}
        for (*holders, last), value in flawed.items():
            reduce(lambda outer, name: outer.setdefault(name, {}), holders, variables)[last] = value
        with pytest.raises(ApiError) as caught:
            if operation == "subscription":
                with client.subscribe(query, **variables) as results:
                    next(results)
            else:
                client.ask(query, **variables)
        assert caught.value.code == "BAD_INPUT", ascii(character)
        assert "Variable" not in caught.value.message


def test_names_in_any_script_come_back_intact(server):
    assert [server.guest(name).ask("{ me { name } }")["me"]["name"] for name in NAMES] == NAMES


def test_free_text_keeps_its_lines_and_its_script(sound):
    client, values = sound
    reason = "\n".join(NAMES) + "\u200f\u2028\tend"
    given = {"matchId": values["matchId"], "version": 2, "reason": reason.replace("\n", "\r\n")}
    assert client.command("openDispute", "reason", "OpenDisputeInput", **given) == {
        "reason": reason
    }


@pytest.mark.parametrize(
    "query_string",
    [
        "query=%FF",
        "query=%ED%A0%80",
        "query=%7B%00%7D",
        "query=%7Bme%7Bid%7D%7D&operationName=%00",
        "query=%7Bme%7Bid%7D%7D&variables=%7B%22a%22:%22%5Cud800%22%7D",
        "query=%7Binvitation(code:%22%5Cud800%22)%7BmatchId%7D%7D",
        "query=%7Binvitation(code:%22%5Cu0000%22)%7BmatchId%7D%7D",
    ],
)
def test_what_is_not_text_is_refused_in_a_url_and_in_the_document_too(api, query_string):
    assert code_of(api.http.get(f"/graphql?{query_string}")) == "BAD_INPUT"


def test_a_token_of_stray_bytes_is_just_not_valid(api):
    headers = {"Authorization": b"Bearer \xff\xfe.\xe9.x"}
    response = api.http.post("/graphql", json={"query": "{ me { id } }"}, headers=headers)
    assert code_of(response) == "UNAUTHENTICATED"


def test_an_invite_code_is_found_however_it_was_typed(api):
    table = Party(api, present=1)
    bare = table.code.replace("-", "")
    wide = "".join(chr(ord(symbol) + 0xFEE0) for symbol in bare)
    query = "query($code: String!) { invitation(code: $code) { matchId } }"
    for typed in (
        bare.lower(),
        f" {' '.join(bare)}\r\n",
        table.code.replace("-", "\u00a0\u2013\t"),
        wide,
    ):
        assert api.anonymous().ask(query, code=typed) == {"invitation": {"matchId": table.id}}


@pytest.mark.parametrize("blank", ["", "\u200b", " \u200d\ufe0f ", "\u3164", "\u00a0\u2800"])
def test_text_that_shows_as_nothing_counts_as_none(api, blank):
    table = Party(api, "wishes", 3)
    with refused("BAD_INPUT"):
        api.guest(blank)
    with refused("BAD_INPUT"):
        table.host.command("play", matchId=table.id, move="write", text=blank)
    with refused("BAD_INPUT"):
        table.host.command("openDispute", "id", matchId=table.id, version=3, reason=blank)
