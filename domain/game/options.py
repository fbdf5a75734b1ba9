"""A match's options: their JSON Schema, their checks, and the text that the log holds of them."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

import msgspec
from fairtable_proofs.values import canonical_json
from msgspec import UNSET, UnsetType, inspect

from domain.game.interface import AnyGame
from domain.game.vocabulary import Edition, Options, Teams
from domain.values.errors import Code, Refusal
from domain.values.terminal import printable

OptionsText = str | UnsetType
"""The canonical JSON of the options that differ from their defaults. UNSET if none does."""

_SHOWN_CHARACTERS = 40


def checked_options(game: AnyGame, edition: Edition, seats: int, given: object) -> OptionsText:
    """The text for the JSON that a client sent, if such a match can be played."""
    text = options_text(game, given)
    require_playable(game, edition, seats, text)
    return text


def options_text(game: AnyGame, given: object) -> OptionsText:
    """Checks names, types and ranges. Equal options give equal text, however they were written."""
    if given is None:
        return UNSET
    if not isinstance(given, Mapping):
        raise _bad("`options` must be a JSON object. The game's `optionsSchema` describes it.")
    fields = option_fields(game)
    chosen = {}
    for name, value in given.items():
        if name not in fields:
            advice = f"Choose from: {', '.join(fields)}." if fields else "Leave `options` out."
            shown = printable(str(name)[:_SHOWN_CHARACTERS])
            raise _bad(f"{game.name} has no option `{shown}`. {advice}")
        if (converted := _converted(fields[name], value)) != fields[name].default:
            chosen[name] = converted
    return canonical_json(chosen).decode() if chosen else UNSET


def require_playable(game: AnyGame, edition: Edition, seats: int, text: OptionsText) -> None:
    """Refuses text that `options_text` would not give, and options that the game faults."""
    if text is not UNSET and options_text(game, _parsed(text)) != text:
        raise _bad("The options are not in their canonical form.")
    if game.options_type is not None:
        faults = game.option_faults(edition, seats, read_options(game, text))
        if problems := [f"`options.{fault.place}`: {fault.problem}" for fault in faults]:
            raise _bad(" ".join(problems))


@lru_cache(maxsize=256)
def read_options(game: AnyGame, text: OptionsText) -> Options | None:
    """All the options, with their defaults filled in. None for a game that has none."""
    if game.options_type is None:
        return None
    return msgspec.json.decode("{}" if text is UNSET else text, type=game.options_type)


def teams_in(game: AnyGame, seats: int, text: OptionsText) -> Teams:
    """The teams of a match with these options. Raises `ValueError` if the game's make no sense."""
    teams = tuple(tuple(sorted(team)) for team in game.teams_for(seats, read_options(game, text)))
    members = [seat for team in teams for seat in team]
    if not all(teams) or len(members) != len(set(members).intersection(range(seats))):
        raise ValueError(
            f"`teams_for` must give teams of seats 0 to {seats - 1}, with no seat twice and no "
            f"team empty, not {list(teams)}"
        )
    return teams


@cache
def options_schema(game: AnyGame) -> dict[str, Any] | None:
    if game.options_type is None:
        return None
    (reference,), definitions = msgspec.json.schema_components([game.options_type])
    schema: dict[str, Any] = definitions.pop(reference["$ref"].rpartition("/")[2])
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | schema | ({"$defs": definitions} if definitions else {})


@cache
def option_fields(game: AnyGame) -> dict[str, msgspec.structs.FieldInfo]:
    """Each option, by its name in JSON."""
    fields = msgspec.structs.fields(game.options_type) if game.options_type else ()
    return {field.encode_name: field for field in fields}


def kinds_of(annotation: Any) -> list[inspect.Type]:
    """The types that an option may have: one, or two for `X | None`."""

    def unwrapped(info: inspect.Type) -> list[inspect.Type]:
        if isinstance(info, inspect.Metadata):
            return unwrapped(info.type)
        if isinstance(info, inspect.UnionType):
            return [kind for member in info.types for kind in unwrapped(member)]
        return [info]

    return unwrapped(inspect.type_info(annotation))


def _converted(field: msgspec.structs.FieldInfo, value: object) -> object:
    if isinstance(value, float) and value.is_integer():  # JSON Schema counts 5.0 as an integer.
        value = int(value)
    try:
        return msgspec.convert(value, field.type)
    except ValueError:
        expected = " or ".join(map(_in_words, kinds_of(field.type)))
        raise _bad(f"`options.{field.encode_name}` must be {expected}.") from None


def _in_words(kind: inspect.Type) -> str:
    match kind:
        case inspect.IntType():
            return f"a whole number from {kind.ge} to {kind.le}"
        case inspect.BoolType():
            return "true or false"
        case inspect.EnumType():
            return "one of " + ", ".join(f'"{member.value}"' for member in kind.cls)
        case inspect.NoneType():
            return "null"
    return "as the game's `optionsSchema` says"


def _parsed(text: str) -> object:
    try:
        return msgspec.json.decode(text)
    except (ValueError, RecursionError):
        raise _bad("The options are not JSON.") from None


def _bad(message: str) -> Refusal:
    return Refusal(Code.BAD_INPUT, message, field="options")
