"""docs/your-own-server.md, run from its own code blocks."""

from domain.streams.notices import NoticeKind
from service.worker.webhooks.courier import LARGEST_BACKLOG
from tests.examples.pages import manual, walk_through

PAGE = "your-own-server.md"


def test_the_steps_print_what_the_page_says(embedded, tmp_path):
    walk_through(PAGE, embedded, tmp_path)
    assert len((tmp_path / "results.csv").read_text(encoding="utf-8-sig").splitlines()) == 3


def test_the_page_lists_every_kind_and_the_bound_on_the_backlog():
    text = manual(PAGE)
    assert [kind for kind in NoticeKind if f"`{kind}`" not in text] == []
    assert f"{LARGEST_BACKLOG:,} notices" in text
