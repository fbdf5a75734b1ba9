"""docs/your-own-server.md, run from its own code blocks."""

import json
from datetime import UTC, datetime

from standardwebhooks import Webhook

from domain.streams.notices import NoticeKind
from service.worker.webhooks.courier import LARGEST_BACKLOG
from tests.examples.pages import code_blocks, manual, walk_through
from tests.harness.receiver import new_secret

PAGE = "your-own-server.md#A first match"


def test_the_steps_print_what_the_page_says(embedded, tmp_path):
    walk_through(PAGE, embedded, tmp_path)


def test_the_receivers_code_takes_a_signed_body():
    (code,) = (text for language, text in code_blocks(PAGE) if language == "python")
    exec(code, example := {})
    secret, body, now = new_secret(), json.dumps({"data": {"id": "1"}}), datetime.now(UTC)
    headers = {
        "webhook-id": "1",
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign("1", now, body),
    }
    assert example["notice_in"](body.encode(), headers, secret) == {"id": "1"}


def test_the_page_lists_every_kind_and_the_bound_on_the_backlog():
    text = manual(PAGE)
    assert [kind for kind in NoticeKind if f"`{kind}`" not in text] == []
    assert f"{LARGEST_BACKLOG:,} notices" in text
