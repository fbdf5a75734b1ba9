"""The manual's tables say what the code does."""

import ast
import re
from pathlib import Path

import pytest

from domain.values.errors import Code
from domain.values.reasons import Reason
from service.api.graphql import over_websocket
from service.api.graphql.documents import Documents
from service.api.http.statuses import STATUSES
from service.players.auth.oidc import ALGORITHMS
from service.settings.limits import Limits
from tests import ROOT
from tests.examples.pages import manual
from tests.harness.wire import SCHEMA


def rows(page, first_cell):
    """The second cell of each row, by its first."""
    return dict(re.findall(rf"^\| `?({first_cell})`? \| ?(.*?) ?\|", manual(page), re.M))


def test_every_code_is_listed_with_its_status_and_every_reason_with_its_code():
    listed = rows("errors.md", "[A-Z_]+")
    assert {code: listed.pop(code) for code in Code} == {c: str(STATUSES[c]) for c in Code}
    pairs = {(reason, code) for reason in listed for code in re.findall(r"\w+", listed[reason])}
    assert pairs == set(reasons_in_the_source())
    assert set(listed) == set(Reason)


def reasons_in_the_source():
    """Each reason, with the code that the same call names."""
    for path in [*ROOT.glob("domain/**/*.py"), *ROOT.glob("service/**/*.py")]:
        if "domain.values.reasons" not in (source := path.read_text()):
            continue
        for call in ast.walk(ast.parse(source)):
            if isinstance(call, ast.Call) and call.args:
                code = re.fullmatch(r"Code\.(\w+)", ast.unparse(call.args[0]))
                for reason in re.findall(r"\bReason\.(\w+)", ast.unparse(call)) if code else ():
                    yield reason, code[1]


def test_every_close_code_is_listed():
    used = re.findall(r"(?:_Closing|close)\((\d{4})", Path(over_websocket.__file__).read_text())
    assert set(rows("errors.md", r"\d{4}")) == {*used, "1009"}


def test_every_algorithm_is_listed():
    assert tuple(re.findall(r"[RPE]S\d{3}|EdDSA", manual("accounts.md"))) == ALGORITHMS


@pytest.mark.parametrize(
    ("query", "points"),
    [
        ("{ me { id name } }", 3),
        ("{ myMatches(first: 7) { nodes { version } } }", 1 + 7 * (10 + 2)),
        ("{ games { id name } }", 1 + 3 * 2),
        ('{ match(id: "") { edition { __typename } } }', 101 + 1 + 10),
        ('{ match(id: "", version: 1) { audit { ok } } }', 101 + 1000 + 5001 + 1),
        ("{ __schema { types { possibleTypes { name } } } }", 2 + 100 * (1 + 10)),
        ("mutation { renewToken { token } }", 501 + 1),
        (
            '{ match(id: "") { table { ... on WishesTable { a: summary b: summary } '
            "... on GlamourTable { summary } } } }",
            101 + 1 + 2,
        ),
    ],
)
def test_costs_are_as_the_manual_gives_them(query, points):
    assert Documents(SCHEMA, Limits()).prepare(query, None).price.cost(None).points == points
