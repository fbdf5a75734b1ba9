"""How a setting is declared, and how its text is read."""

import dataclasses
import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

T = TypeVar("T")

PREFIX = "FAIRTABLE_"

_UNESCAPED_PASSWORD = "must have any @, /, ? or # in its password percent-encoded, as in %40"


def setting(default: T, parse: Callable[[str], T], meaning: str, *, secret: bool = False) -> T:
    """A field read from `FAIRTABLE_<ITS NAME>`. `parse` says in a `ValueError` what fits."""
    metadata = {"parse": parse, "meaning": meaning}
    return dataclasses.field(default=default, metadata=metadata, repr=not secret)


def variable(field: dataclasses.Field[Any]) -> str:
    return PREFIX + field.name.upper()


def switch(text: str) -> bool:
    if text.lower() in ("on", "true", "yes", "1"):
        return True
    if text.lower() in ("off", "false", "no", "0"):
        return False
    raise ValueError("must be on or off")


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ValueError("must be a whole number, 1 or more")
    return int(text)


def port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 65536:
        raise ValueError("must be a port, from 1 to 65535")
    return int(text)


def seconds(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise ValueError("must be a number of seconds, 0 or more")
    return value


def items(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").split())


def one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"must be one of: {', '.join(choices)}")
        return text.lower()

    return parse


def url(*schemes: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        try:
            scheme = urlsplit(text).scheme
        except ValueError:
            scheme = ""
        if scheme not in schemes:
            raise ValueError(f"must be a URL that starts with {schemes[0]}://")
        return text

    return parse


def postgres_url(text: str) -> str:
    # Libraries split such a URL in the wrong place, and then quote the password as the host.
    if re.search(r"://[^?]*[/@][^?]*@", text):
        raise ValueError(_UNESCAPED_PASSWORD)
    return url("postgresql", "postgres")(text)


def redis_url(text: str) -> str:
    from redis.connection import parse_url

    text = url("redis", "rediss", "unix")(re.sub(r"^valkey(?=s?://)", "redis", text))
    if not text.startswith("unix") and re.search(r"://.*[/?#].*@", text):
        raise ValueError(_UNESCAPED_PASSWORD)
    try:
        parse_url(text)  # type: ignore[no-untyped-call]
    except ValueError:
        raise ValueError("must be a URL like redis://:password@host:6379/0") from None
    return text


def existing_file(text: str) -> Path:
    if not Path(text).is_file():
        raise ValueError(f"names {text}, which is not a file")
    return Path(text)


def existing_folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise ValueError(f"names {text}, which is not a folder")
    return Path(text)
