"""Every relative link in a Markdown page leads to a file, and its anchor to a heading."""

import re

import pytest

from tests import ROOT

PATTERNS = (
    "*.md",
    "docs/**/*.md",
    "clients/*.md",
    "clients/*/*.md",
    "examples/*/*.md",
    "tests/*/*.md",
)
PAGES = sorted(page for pattern in PATTERNS for page in ROOT.glob(pattern))


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.+)$", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_sound(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def broken_links(page):
    links = re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page))
    return [link for link in links if not is_sound(page, link)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_a_pages_links_lead_somewhere(page):
    assert broken_links(page) == []


def test_a_missing_file_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# Don't go\n[a](#dont-go) [b](page.md#stay) [c](gone.md) [d](https://x.test)")
    assert broken_links(page) == ["page.md#stay", "gone.md"]
