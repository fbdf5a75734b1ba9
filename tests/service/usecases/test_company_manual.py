"""The pages on arranging, seeking and inviting, run from their own examples."""

import re

import pytest

from tests.examples.pages import manual
from tests.harness import Party
from tests.harness.company import own_terms, seek


@pytest.mark.parametrize(
    ("page", "count"),
    [("your-own-server.md#Arranged matches and groups", 1), ("matches.md#Finding rivals", 3)],
)
def test_every_example_runs(api, page, count):
    text = manual(page)
    examples = re.findall(r"```graphql\n(.*?)```", text, re.DOTALL)
    assert len(examples) == count
    table, friend = Party(api, present=1), api.guest()
    known = {
        "ada": table.host.id,
        "bea": friend.id,
        "playerId": friend.id,
        "matchId": table.id,
        "seekId": seek(table.host, own_terms())["id"],
    }
    for example in examples:
        caller = api.with_role("service") if "arrangeMatch" in example else table.host
        variables = {name: known[name] for name in re.findall(r"\$(\w+):", example)}
        if example.startswith("subscription"):
            with caller.subscribe(example, **variables) as results:
                assert next(results)
        else:
            assert caller.ask(example, **variables)
