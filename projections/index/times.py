"""Times as whole numbers since 1970: microseconds in the index, and milliseconds for chores."""

from datetime import UTC, datetime, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_MILLISECOND = timedelta(milliseconds=1)


def microseconds(at: datetime) -> int:
    return (at - _EPOCH) // _MICROSECOND


def milliseconds(at: datetime) -> int:
    """Milliseconds since 1970, rounded up so that nothing is taken for due too early."""
    return -((_EPOCH - at) // _MILLISECOND)
