"""The part on support in docs/your-own-server.md, run from its own code blocks."""

from tests.examples.pages import walk_through


def test_the_walk_through_prints_what_the_page_says(embedded, tmp_path):
    walk_through("your-own-server.md#Support", embedded, tmp_path)
    assert len((tmp_path / "results.csv").read_text(encoding="utf-8-sig").splitlines()) == 5
