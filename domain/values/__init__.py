"""The base of all plain data."""

import msgspec


class Value(msgspec.Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    """Immutable data.

    It has no floats or dicts, so it has one canonical JSON form and an API type.
    """


def doc(description: str) -> msgspec.Meta:
    """Describes a field in the API: `seat: Annotated[int, doc("Who moved.")]`."""
    return msgspec.Meta(description=description)
