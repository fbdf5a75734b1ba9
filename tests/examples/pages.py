"""The code blocks of the manual's pages."""

import re

from tests import ROOT

DOCS = ROOT / "docs"


def code_blocks(page):
    """Each fenced block's language and text, in order."""
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(r"^```(\w*)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
