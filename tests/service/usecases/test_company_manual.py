"""The part of docs/matches.md on seeking and inviting, run from its own examples."""

import re

from tests.examples.pages import code_blocks
from tests.harness import Party
from tests.harness.company import own_terms, seek


def test_every_example_runs(api):
    examples = [text for _, text in code_blocks("matches.md#Finding rivals")]
    assert len(examples) == 3
    table, friend = Party(api, present=1), api.guest()
    sought = seek(table.host, own_terms())
    known = {"playerId": friend.id, "matchId": table.id, "seekId": sought["id"]}
    for example in examples:
        variables = {name: known[name] for name in re.findall(r"\$(\w+):", example)}
        if example.startswith("subscription"):
            with table.host.subscribe(example, **variables) as results:
                assert next(results)
        else:
            assert table.host.ask(example, **variables)
