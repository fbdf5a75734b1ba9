import re

from tests import ROOT
from tests.harness import Party
from tests.harness.sittings import bid, serve

MANUAL = "".join((ROOT / "docs" / page).read_text() for page in ("matches.md", "endings.md"))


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
