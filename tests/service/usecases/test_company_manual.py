"""The pages on arranging, seeking and inviting, run from their own examples."""

import re

import pytest

from tests import ROOT
from tests.harness import Party
from tests.harness.company import own_terms, seek


@pytest.mark.parametrize(("page", "count"), [("arranged-matches", 1), ("finding-rivals", 5)])
def test_every_example_runs(api, page, count):
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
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
