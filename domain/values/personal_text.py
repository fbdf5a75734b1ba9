"""Stand-ins for words that a person wrote. The words themselves never enter the log."""

from collections.abc import Callable
from typing import Annotated, TypeVar, cast

import msgspec
from fairtable_proofs.values import sha256_hex

from domain.values import Value, doc

T = TypeVar("T")


class PersonalText(Value, frozen=True, omit_defaults=True):
    """Words that a player wrote, kept apart from the log so that they can be erased."""

    digest: Annotated[str, doc("A salted hash of the words; empty if they are withheld.")]
    text: Annotated[str | None, doc("The words; null if they are erased or withheld.")] = None


WITHHELD = PersonalText("")


def text_digest(salt: bytes, text: str) -> str:
    """The digest that stands for a text.

    Its salt is erased with it, so no guess can be confirmed.
    """
    return sha256_hex(salt + text.encode())


def replace_texts(value: T, replace: Callable[[PersonalText], PersonalText]) -> T:
    """A copy of `value`, with each `PersonalText` in it, at any depth, passed through `replace`."""
    if isinstance(value, PersonalText):
        return cast(T, replace(value))
    if isinstance(value, tuple):
        return cast(T, tuple(replace_texts(item, replace) for item in value))
    if isinstance(value, msgspec.Struct):
        fields = value.__struct_fields__
        changes = {name: replace_texts(getattr(value, name), replace) for name in fields}
        return cast(T, msgspec.structs.replace(value, **changes))
    return value
