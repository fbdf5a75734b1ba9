"""The operations in docs/api.md, sent to a server as they stand."""

import pytest
from graphql import parse

from tests.examples.pages import code_blocks
from tests.harness import Deployment, Party, refused

OPERATIONS = {
    parse(text).definitions[0].name.value: text
    for language, text in code_blocks("api.md#The GraphQL API")
    if language == "graphql"
}
QUERIES = [name for name, text in OPERATIONS.items() if text.startswith("query")]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("guide")) as deployment:
        yield deployment.serve()


def test_every_operation_of_the_guide_is_run_here():
    assert set(OPERATIONS) - set(QUERIES) == {"Play", "Follow", "Stir"}


@pytest.mark.parametrize("name", QUERIES)
def test_a_query_of_the_guide_is_answered(server, name):
    table = Party(server).play(2)
    assert table.host.ask(OPERATIONS[name], matchId=table.id, version=3)["match"]


def test_a_repeat_gives_the_match_as_it_was_and_a_new_seen_version_is_other_input(server):
    table = Party(server, firstSeat=0)
    seen = table.latest["version"]
    given = {"matchId": table.id, "move": "spin", "commandId": "first", "seenVersion": seen}
    first = table.host.ask(OPERATIONS["Play"], **given)
    table.updates.append(first["play"])
    table.play()

    assert table.host.ask(OPERATIONS["Play"], **given) == first
    with refused("COMMAND_ID_REUSED"):
        table.host.ask(OPERATIONS["Play"], **given | {"seenVersion": seen + 1})


def test_a_subscription_goes_on_from_the_version_and_hash_of_a_query(server):
    table = Party(server)
    after = {"afterVersion": table.latest["version"], "afterHash": table.latest["hash"]}
    table.finish()
    with table.host.subscribe(OPERATIONS["Follow"], matchId=table.id, **after) as results:
        versions = [result["matchUpdates"]["entry"]["version"] for result in results]
    assert versions == list(range(after["afterVersion"] + 1, table.latest["version"] + 1))


def test_the_host_adds_entropy_after_she_saw_the_commitment(server):
    table = Party(server, awaitEntropy=True)
    table.host.ask(OPERATIONS["Stir"], matchId=table.id, entropy="tea", commandId="stir")
    seats = table.host.match(table.id, "seats { addedEntropy }")["seats"]
    assert [seat["addedEntropy"] for seat in seats] == [True, False]
