import re

from tests.examples.pages import manual
from tests.harness import Party
from tests.harness.sittings import bid, serve

MANUAL = manual("matches.md#Playing a match") + manual("matches.md#Endings and ratings")


def test_every_example_runs(embedded):
    table = bid(Party(serve(embedded), "bids"), 1, 0)
    examples = re.findall(r"```graphql\n(.*?)```", MANUAL, re.DOTALL)
    assert len(examples) == 5
    for example in examples:
        if example.startswith("subscription"):
            with table.host.subscribe(example) as results:
                assert next(results)
        else:
            assert table.host.ask(example, matchId=table.id)
