import re

from service.api.rest.endpoints import ENDPOINTS
from tests.examples.pages import manual

MANUAL = manual("api.md#The REST API")


def test_the_manuals_examples_run(api, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    program = "\n".join(re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL))
    names = {}
    exec(program.replace("http://127.0.0.1:8000", api.url), names)
    names["api"].close()
    assert names["entries"][-1]["effects"][-1]["type"] == "MatchFinished"


def test_the_manual_lists_only_real_endpoints():
    rows = re.findall(r"^\| `(\w+) (/\S+)`( ○)? \| `(\S+)` \|$", MANUAL, re.MULTILINE)
    real = [
        (
            each.method,
            each.path.removeprefix("/v1"),
            "" if each.needs_token else " ○",
            each.operation.coordinate,
        )
        for each in ENDPOINTS
    ]
    assert rows
    assert [row for row in rows if row not in real] == []
