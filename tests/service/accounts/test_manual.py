"""The examples in docs/accounts.md."""

import re
from contextlib import closing

from tests.examples.pages import manual


def example(page, language):
    text = manual(page)
    (block,) = re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
    return block


def test_the_guest_in_the_example_gets_her_account_back(studio, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    names = {}
    exec(example("accounts.md", "python").replace("http://127.0.0.1:8000", studio.one.url), names)
    with closing(names["api"]) as api:
        assert api.get("/me", headers=names["as_ada"]).status_code == 401


def test_the_service_in_the_example_signs_its_user_in(studio):
    granted = studio.service.ask(example("accounts.md", "graphql"))["signInPlayer"]
    assert granted["player"]["id"] != studio.service.id
