"""docs/disputes.md, run from its own code blocks."""

from domain.streams.disputes import MOST_DISPUTES
from tests import ROOT
from tests.examples.pages import walk_through

PAGE = (ROOT / "docs" / "disputes.md").read_text(encoding="utf-8")


def test_the_walk_through_prints_what_the_page_says(embedded, tmp_path):
    walk_through("disputes.md", embedded, tmp_path)
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<h1>This match was played by the rules" in report


def test_the_page_states_the_bound_on_disputes():
    assert f"up to {MOST_DISPUTES} times a match" in PAGE
