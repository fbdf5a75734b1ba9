import re

from service.settings import declared_settings
from service.settings.fields import variable
from service.settings.pace import Pace
from tests import ROOT
from tests.harness import Table
from tests.harness.sittings import bid, serve

MANUAL = (ROOT / "docs" / "tables.md").read_text()


def test_every_example_runs(embedded):
    table = bid(Table(serve(embedded), "bids"), 1, 0)
    examples = re.findall(r"```graphql\n(.*?)```", MANUAL, re.DOTALL)
    assert len(examples) == 5
    for example in examples:
        if example.startswith("subscription"):
            with table.host.subscribe(example) as results:
                assert next(results)
        else:
            assert table.host.ask(example, matchId=table.id)


def test_every_setting_is_listed_with_its_default():
    rows = re.findall(r"^\| `(FAIRTABLE_\w+)` \| ([\d.]+)", MANUAL, re.MULTILINE)
    defaults = {variable(setting): setting.default for setting in declared_settings(Pace)}
    assert {name: float(default) for name, default in rows} == defaults
