"""The shape of everything in the log."""

from fairtable_proofs.values import FIRST_FORMAT

from domain.values import Value


class Event(Value, frozen=True, kw_only=True, tag_field="topic"):
    """One stored event. Each subclass names its topic as its `tag`.

    A stream is named `kind:id`, and its versions count from 1 without a gap.
    """

    format: int = FIRST_FORMAT
    """The format in which it was stored. The log sets the newest as it appends the event."""
    stream: str
    version: int

    @property
    def originator_id(self) -> str:
        return self.stream

    @property
    def originator_version(self) -> int:
        return self.version
