"""A game's options must be publishable, and playable at the ends of their ranges."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import islice
from typing import Any

import msgspec
from msgspec import inspect

from domain.game.interface import AnyGame
from domain.game.options import OptionsText, checked_options, kinds_of, option_fields
from domain.game.vocabulary import Edition, Options
from domain.testing.conformance.failure import Nonconformity, at, require
from domain.values.errors import Refusal

_LARGEST_INT = 2**31 - 1
_TRIES_FROM_EACH_END = 1000


def check_options_type(game: AnyGame) -> None:
    kind = game.options_type
    if kind is None:
        return
    require(issubclass(kind, Options), "`options_type` must be a subclass of `Options`")
    require(vars(kind).get("__doc__"), f"{kind.__name__} needs a docstring")
    for field in option_fields(game).values():
        with at(f"{kind.__name__}.{field.name}"):
            require(field.encode_name.isascii(), "a field's name must be ASCII")
            require(
                "description" in msgspec.json.schema(field.type),
                "it needs a description: `Annotated[..., doc(...)]`",
            )
            kinds = [k for k in kinds_of(field.type) if not isinstance(k, inspect.NoneType)]
            require(
                len(kinds) == 1 and _is_closed(kinds[0]),
                "an option is a bool, a StrEnum, an int with `between(least, most)`, or `X | None`",
            )
            require(_is_valid(field.default, field.type), "it needs a default within its range")


def accepted(game: AnyGame, edition: Edition, seats: int, given: object) -> OptionsText:
    try:
        return checked_options(game, edition, seats, given)
    except Refusal as refusal:
        raise Nonconformity(f"the options are refused: {refusal}") from None


def extremes(game: AnyGame, edition: Edition, seats: int) -> list[str]:
    """Options that each differ from the defaults in one value.

    That is each choice of a bool or an enum, or the lowest or highest number that the game takes.
    """

    def playable(name: str, values: Iterable[object]) -> Iterator[OptionsText]:
        for value in values:
            try:
                yield checked_options(game, edition, seats, {name: value})
            except Refusal:
                continue

    found: list[OptionsText] = []
    for name, field in option_fields(game).items():
        for kind in kinds_of(field.type):
            for candidates in _candidates(kind):
                found += islice(playable(name, candidates), 1)
    return [text for text in dict.fromkeys(found) if isinstance(text, str)]


def _candidates(kind: Any) -> list[Iterable[object]]:
    """Of each series, the first value that the game takes is tried."""
    if isinstance(kind, inspect.IntType) and kind.ge is not None and kind.le is not None:
        numbers = range(kind.ge, kind.le + 1)
        return [numbers[:_TRIES_FROM_EACH_END], numbers[::-1][:_TRIES_FROM_EACH_END]]
    if isinstance(kind, inspect.EnumType):
        return [[member.value] for member in kind.cls]
    return [[False], [True]] if isinstance(kind, inspect.BoolType) else [[None]]


def _is_closed(kind: inspect.Type) -> bool:
    if isinstance(kind, inspect.IntType):
        return all(end is not None and abs(end) <= _LARGEST_INT for end in (kind.ge, kind.le))
    if isinstance(kind, inspect.EnumType):
        return issubclass(kind.cls, StrEnum)
    return isinstance(kind, inspect.BoolType)


def _is_valid(value: object, annotation: Any) -> bool:
    try:
        msgspec.convert(value, annotation)
    except msgspec.ValidationError:
        return False
    return True
