"""How the process logs: one line for each record, and nothing that a user wrote.

An exception's message may quote anything, so only its type and its place are logged. The same goes
for what other libraries put into their messages.
"""

import logging
import re
import sys
import threading
import traceback
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import msgspec

from domain.values.terminal import printable
from service.settings import Settings
from service.telemetry.exchange import current_exchange

_OUR_PACKAGES = ("service", "projections", "domain")
_LONGEST_CHAIN = 10


def configure_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(settings.logs_json))
    level = logging.getLevelNamesMapping()[settings.log_level.upper()]
    # Below warnings, libraries log whole URLs, headers and frames.
    logging.basicConfig(level=max(level, logging.WARNING), handlers=[handler])
    for package in _OUR_PACKAGES:
        logging.getLogger(package).setLevel(level)
    logging.captureWarnings(True)
    sys.excepthook = lambda _type, error, _traceback: _log_uncaught(error)
    threading.excepthook = lambda failure: _log_uncaught(failure.exc_value)


def line(fields: dict[str, Any], as_json: bool) -> str:
    """Formats a log line. `fields` starts with `time`, `level`, `logger` and `message`."""
    if as_json:
        return msgspec.json.encode(fields).decode()
    time, level, _, message, *_ = fields.values()
    more = [f"{name}={value}" for name, value in [*fields.items()][4:] if name != "errors"]
    lines = [" ".join([f"{time.astimezone():%H:%M:%S}", level.upper(), message, *more])]
    for error in fields.get("errors", ()):
        lines += [f"  {error['type']}", *(f"    {frame}" for frame in error["stack"])]
    return "\n".join(lines)


def type_of(error: BaseException) -> str:
    """The error's class, with any error code from the system or the database. It quotes no data."""
    codes = (getattr(error, name, None) for name in ("sqlstate", "sqlite_errorname", "errno"))
    return " ".join([type(error).__name__, *(f"({code})" for code in codes if code)])


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        fields: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": printable(_message(record)),
        }
        if exchange := current_exchange.get():
            fields |= exchange.ids()
        if record.exc_info and record.exc_info[1]:
            fields["errors"] = [*map(_described, _chain(record.exc_info[1]))]
        return line(fields, self._as_json)


def _message(record: logging.LogRecord) -> str:
    if record.name.partition(".")[0] in _OUR_PACKAGES:
        return record.getMessage()
    if not isinstance(record.msg, str):
        return type(record.msg).__name__
    # Keep only the template, cut where asyncio would quote a callback's arguments or a task.
    template = re.split(r"[\n<]|(?<=\w)\(", record.msg)[0].strip()
    return re.sub(r"%[\d.]*[sdrf]", "…", template)


def _chain(error: BaseException) -> Iterator[BaseException]:
    """The error, then whatever led to it."""
    waiting = [error]
    for _ in range(_LONGEST_CHAIN):
        if not waiting:
            return
        yield (error := waiting.pop(0))
        if isinstance(error, BaseExceptionGroup):
            waiting += error.exceptions
        if cause := error.__cause__ or (None if error.__suppress_context__ else error.__context__):
            waiting.append(cause)


def _described(error: BaseException) -> dict[str, Any]:
    stack = [
        f"{frame.f_globals.get('__name__')}:{number} in {frame.f_code.co_name}"
        for frame, number in traceback.walk_tb(error.__traceback__)
    ]
    return {"type": type_of(error), "stack": stack}


def _log_uncaught(error: BaseException | None) -> None:
    logging.getLogger(__name__).error("An error was not handled.", exc_info=error)
