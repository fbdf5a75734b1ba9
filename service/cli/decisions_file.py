"""Reading the file that `fairtable decisions` writes."""

import json
import sys
from pathlib import Path

import msgspec

from service.cli.record_file import CannotRead
from service.usecases.proof.saving_decisions import Decisions


def read_decisions(path: Path) -> Decisions:
    """Takes `-` for standard input, and any Unicode encoding, since some shells write UTF-16."""
    try:
        content = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
        return msgspec.json.decode(content.decode(json.detect_encoding(content)), type=Decisions)
    except OSError as error:
        raise CannotRead(str(path), (error.strerror or "it won't open").lower()) from None
    except (ValueError, RecursionError) as error:
        problem = f"it is no whole file from `fairtable decisions` ({error})"
        raise CannotRead(str(path), problem) from None
