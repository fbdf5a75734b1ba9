import json

import pytest
from graphql import get_introspection_query

from service.store.log import Log
from tests.harness import Party, refused
from tests.harness.everything import everything
from tests.harness.wire import code_of

JSON = {"Content-Type": "application/json"}
CREATE = 'createMatch(input: {game: "glamour", seats: 2})'


def doubling_fragments(levels, leaf):
    steps = (f"fragment f{n} on Query {{ ...f{n + 1} ...f{n + 1} }}" for n in range(levels))
    return f"{{ ...f0 }} {' '.join(steps)} fragment f{levels} on Query {{ {leaf} }}"


def chained_fragments(length):
    steps = (f"fragment f{n} on Query {{ ...f{n + 1} }}" for n in range(length))
    return f"{{ ...f0 }} {' '.join(steps)} fragment f{length} on Query {{ __typename }}"


def nested(levels):
    return '{ __type(name: "Query") {' + "ofType {" * (levels - 2) + "name" + "}" * levels


def aliased(count, field="__typename"):
    return "{ " + " ".join(f"a{n}: {field}" for n in range(count)) + " }"


OVER_A_LIMIT = {
    "depth": (nested(21), "nests too deeply"),
    "depth past the parser": (nested(3000), "nests too deeply"),
    "depth of a value": ("{ match(id: " + "[" * 4000 + "]" * 4000 + ") }", "nests too deeply"),
    "tokens": ("{" + " a" * 10_000 + "}", "10000 tokens"),
    "comments": ("#\n" * 10_001 + "{ __typename }", "10000 tokens"),
    "aliases": (aliased(201), "201 aliases"),
    "aliases in fragments": (doubling_fragments(8, "a: __typename"), "256 aliases"),
    "fragment bomb": (doubling_fragments(19, "__typename"), "unfold"),
    "deeper fragment bomb": (doubling_fragments(100, "__typename"), "nests too deeply"),
    "fragment chain": (chained_fragments(1000), "nests too deeply"),
    "repetition": ("{" + " __typename" * 1000 + "}", "repeats"),
    "pages of pages": (
        "{ myMatches { nodes { entries(first: 500) { nodes { hash } } } } }",
        "costs",
    ),
    "a page of audits": ("{ myMatches { nodes { audit { ok } } } }", "costs"),
    "many audits": (aliased(60, 'match(id: "x") { audit { ok } }'), "costs"),
    "many records": (aliased(60, 'match(id: "x") { record }'), "costs"),
    "page size": ("{ myMatches(first: 501) { nodes { version } } }", "at most 500"),
    "name": ('mutation { createGuest(name: "' + "a" * 61 + '") { token } }', "at most 60"),
    "body": ("{ __typename }" + " " * 128 * 1024, "131072 bytes"),
}


@pytest.fixture(scope="module")
def player(api):
    return api.guest()


@pytest.mark.parametrize("limit", OVER_A_LIMIT)
def test_a_query_over_a_limit_is_refused_with_its_cause(player, limit):
    query, cause = OVER_A_LIMIT[limit]
    with refused("TOO_LARGE") as caught:
        player.ask(query)
    assert cause in caught.value.message


@pytest.mark.parametrize("query", [nested(20), aliased(200)], ids=["depth", "aliases"])
def test_a_query_just_at_a_limit_is_answered(player, query):
    assert player.ask(query)


def test_a_cycle_of_fragments_is_named(player):
    with refused("BAD_INPUT") as caught:
        player.ask("{ ...a } fragment a on Query { ...b } fragment b on Query { ...a }")
    assert "`a` spreads itself" in caught.value.message


@pytest.mark.parametrize("large", [{"n": 500}, {"n": 500.0}, {}], ids=["given", "float", "default"])
def test_the_cost_follows_the_variables_of_each_request(player, large):
    query = "query($n: Int! = 400) { myMatches(first: $n) { nodes { audit { ok } } } }"
    assert player.ask(query, n=5) == {"myMatches": {"nodes": []}}
    with refused("TOO_LARGE"):
        player.ask(query, **large)


@pytest.mark.parametrize(
    ("declared", "page", "variables", "code"),
    [
        ("", "entries(first: 501)", {}, "TOO_LARGE"),
        ("", 'refereeLooks(after: "x")', {}, "BAD_INPUT"),
        ("($n: Int!)", "entries(first: $n)", {"n": 0.0}, "BAD_INPUT"),
        ("($n: Int!)", "entries(first: $n)", {"n": "many"}, "BAD_INPUT"),
        ("($n: Int! = 501)", "entries(first: $n)", {}, "TOO_LARGE"),
        ("($at: String)", "entries(after: $at)", {"at": "-1"}, "BAD_INPUT"),
    ],
)
def test_a_mutation_that_selects_an_unsound_page_stores_nothing(
    api, player, declared, page, variables, code
):
    before = api.call(api.app[Log].last_position())
    query = f"""mutation{declared} {{ {CREATE} {{ match {{ ...page }} }} }}
        fragment page on Match {{ {page} {{ pageInfo {{ endCursor }} }} }}"""
    with refused(code):
        player.ask(query, **variables)
    assert api.call(api.app[Log].last_position()) == before


@pytest.mark.parametrize("variables", [{}, {"n": 1, "at": None}, {"n": 500, "at": "0"}])
def test_a_mutation_may_select_a_sound_page(player, variables):
    page = "entries(first: $n, after: $at) { nodes { version } }"
    query = f"mutation($n: Int, $at: String) {{ {CREATE} {{ match {{ {page} }} }} }}"
    created = player.ask(query, **variables)["createMatch"]
    assert created["match"]["entries"]["nodes"] == [{"version": 1}]


@pytest.mark.parametrize(("levels", "status"), [(32, 200), (33, 413), (50_000, 413)])
def test_json_may_nest_only_so_deeply(api, levels, status):
    value = "[" * (levels - 2) + json.dumps('\\"[{' * 50) + "]" * (levels - 2)
    body = f'{{"query": "{{ __typename }}", "extensions": {{"a": {value}}}}}'
    assert api.http.post("/graphql", content=body, headers=JSON).status_code == status


def test_a_body_without_a_length_is_cut_off_too(api):
    response = api.http.post("/graphql", content=iter([b" " * 70_000] * 2), headers=JSON)
    assert (response.status_code, code_of(response)) == (413, "TOO_LARGE")


def test_the_fullest_real_queries_meet_no_limit(embedded):
    table = Party(embedded.serve(rate_limits="on"), "wishes", 4).finish()
    every_option = dict.fromkeys(
        ["specified_by_url", "directive_is_repeatable", "input_value_deprecation"], True
    )
    assert table.host.ask(get_introspection_query(**every_option))["__schema"]["types"]
    selection = everything("Match", leaving_out=()).replace("entries {", "entries(first: 500) {")
    match = table.host.match(table.id, selection)
    assert len(match["entries"]["nodes"]) == match["version"]
    with table.host.follow(table.id, everything("MatchUpdate"), afterVersion=1) as updates:
        assert next(updates)["entry"]["version"] == 2
