"""Writes the table in docs/deploy.md: `python -m tests.service.settings.page`."""

import re

from service.settings import declared_settings
from service.settings.fields import variable
from tests import ROOT

PAGE = ROOT / "docs" / "deploy.md"
_HEADING = "| Variable | Default | Meaning |\n|---|---|---|\n"


def current_page():
    rows = "".join(
        f"| `{variable(field)}` | {_shown(field.default)} | {field.metadata['meaning']} |\n"
        for field in declared_settings()
    )
    table = re.escape(_HEADING) + r"(\|.*\n)*"
    page, found = re.subn(table, lambda _: _HEADING + rows, PAGE.read_text(encoding="utf-8"))
    assert found == 1
    return page


def _shown(default):
    if isinstance(default, bool):
        return "`on`" if default else "`off`"
    if isinstance(default, tuple | frozenset):
        default = ",".join(map(str, default))
    if isinstance(default, float):
        return f"`{default:g}`"
    return "" if default in (None, "") else f"`{default}`"


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
