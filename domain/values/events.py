"""The shape of everything in the log."""

from domain.values import Value
from domain.values.formats import FIRST_FORMAT


class Event(Value, frozen=True, kw_only=True, tag_field="topic"):
    """One stored event. Each subclass names its topic as its `tag`.

    A stream is named `kind:id`, and its versions count from 1 without a gap.
    """

    format: int = FIRST_FORMAT
    """The lowest format that can hold the event. `with_format` sets it before a commit."""
    stream: str
    version: int

    @property
    def originator_id(self) -> str:
        return self.stream

    @property
    def originator_version(self) -> int:
        return self.version
