"""Reads an edition's JSON, and reports every fault with its place. msgspec stops at the first."""

import json
import re
import unicodedata
from collections.abc import Iterator
from enum import Enum
from typing import Annotated, Any, get_args, get_origin

import msgspec

from domain.editions.text import WHOLE_FILE, quoted, text_problem
from domain.game.interface import Fault, FaultyEdition

_DEEPEST = 32
_LARGEST_NUMBER = 2**31 - 1  # GraphQL's Int, through which clients get an edition.
_SLIPS = (
    (re.compile(r",\s*[\]}]"), "JSON allows no comma before a closing bracket"),
    (re.compile(r"//|/\*|#"), "JSON allows no comments"),
    (re.compile("['“”„]"), 'JSON needs straight double quotes (")'),
)


class _Members(tuple[tuple[str, Any], ...]):
    """An object's members as written, so that a key given twice is still there."""


def parse(text: str) -> Any:
    """Plain data that is fit to be stored and shown, or `FaultyEdition`."""
    text = re.sub(r"\r+\n|\r", "\n", text)
    faults: list[Fault] = []
    try:
        data = _plain(json.loads(text, object_pairs_hook=_Members), "", faults, _DEEPEST)
    except json.JSONDecodeError as error:
        faults.append(Fault(f"line {error.lineno}, column {error.colno}", _syntax_problem(error)))
    except RecursionError:
        faults = [Fault(WHOLE_FILE, f"it is nested more than {_DEEPEST} levels deep")]
    except ValueError:
        faults = [Fault(WHOLE_FILE, "it holds a number with thousands of digits")]
    if faults:
        raise FaultyEdition(faults)
    return data


def _syntax_problem(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not rest.strip():
        return "the JSON breaks off before its end"
    for slip, problem in _SLIPS:
        if slip.match(rest) or (before.endswith(",") and slip.match("," + rest)):
            return problem
    return f"this is not valid JSON: {error.msg.removesuffix(' at').removesuffix(' starting')}"


def _plain(value: Any, place: str, faults: list[Fault], depth_left: int) -> Any:
    if depth_left < 0:
        raise RecursionError
    if isinstance(value, _Members):
        members: dict[str, Any] = {}
        for key, member in value:
            if problem := text_problem(key):
                faults.append(Fault(place or WHOLE_FILE, f"a key can't be read: {problem}"))
                continue
            if key in members:
                faults.append(Fault(_inside(place, key), "this key is given twice; keep one"))
            members[key] = _plain(member, _inside(place, key), faults, depth_left - 1)
        return members
    if isinstance(value, list):
        return [
            _plain(item, f"{place}[{index}]", faults, depth_left - 1)
            for index, item in enumerate(value)
        ]
    if isinstance(value, str):
        if problem := text_problem(value):
            faults.append(Fault(place or WHOLE_FILE, problem))
        return unicodedata.normalize("NFC", value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and abs(value) > _LARGEST_NUMBER:
        faults.append(Fault(place or WHOLE_FILE, f"numbers go up to {_LARGEST_NUMBER}"))
    return value


def shape_faults(value: Any, expected: Any, place: str = "") -> Iterator[Fault]:
    """Each way in which plain data is not of the `expected` type."""
    try:
        msgspec.convert(value, expected)
    except msgspec.ValidationError as error:
        bare = get_args(expected)[0] if get_origin(expected) is Annotated else expected
        faults = list(_faults_within(value, bare, place))
        yield from faults or [_own_fault(error, value, bare, place)]


def _faults_within(value: Any, expected: Any, place: str) -> Iterator[Fault]:
    if isinstance(value, dict) and _is_a(expected, msgspec.Struct):
        fields = {field.encode_name: field for field in msgspec.structs.fields(expected)}
        for key, member in value.items():
            if key in fields:
                yield from shape_faults(member, fields[key].type, _inside(place, key))
            elif key != expected.__struct_config__.tag_field:
                problem = f"{quoted(key)} is no field here; the fields are {', '.join(fields)}"
                yield Fault(place or WHOLE_FILE, problem)
        for key, field in fields.items():
            if field.required and key not in value:
                yield Fault(_inside(place, key), "this field is missing")
    elif isinstance(value, list) and get_args(expected)[1:] == (...,):
        for index, item in enumerate(value):
            yield from shape_faults(item, get_args(expected)[0], f"{place}[{index}]")


def _own_fault(error: msgspec.ValidationError, value: Any, expected: Any, place: str) -> Fault:
    if _is_a(expected, Enum):
        choices = ", ".join(str(each.value) for each in expected)
        return Fault(place, f"{quoted(str(value))} is not one of {choices}")
    problem, _, path = str(error).partition(" - at `$")
    place = (place + path.removesuffix("`")).removeprefix(".")
    return Fault(place or WHOLE_FILE, problem[0].lower() + problem[1:])


def _is_a(annotation: Any, base: type) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, base)


def _inside(place: str, key: str) -> str:
    return f"{place}.{key}" if place else key
