"""Reading the file that `fairtable decisions` writes."""

import json
from pathlib import Path

import msgspec

from service.cli.user_file import CannotRead, opened
from service.usecases.proof.saving_decisions import Decisions


def read_decisions(path: Path) -> Decisions:
    """Takes `-` for standard input, and any Unicode encoding, since some shells write UTF-16."""
    with opened(str(path)) as file:
        content = file.read()
    try:
        return msgspec.json.decode(content.decode(json.detect_encoding(content)), type=Decisions)
    except (ValueError, RecursionError) as error:
        problem = f"it is no whole file from `fairtable decisions` ({error})"
        raise CannotRead(str(path), problem) from None
