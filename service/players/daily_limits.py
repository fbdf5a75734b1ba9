"""How often a player may add to her own stream, which the log keeps for ever."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from math import ceil

from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason

RENAMES_A_DAY = 10
SECRETS_A_DAY = 20
SIGN_OUTS_A_DAY = 50

_DAY = timedelta(days=1)


def require_fewer_than(most: int, what: str, earlier: Sequence[datetime], now: datetime) -> None:
    """Refuses an action that a day allows no more of. `earlier` has its times, the oldest first."""
    if len(earlier) >= most and (wait := earlier[-most] + _DAY - now) > timedelta():
        raise Refusal(
            Code.RATE_LIMITED,
            f"Too many {what}: a day allows {most}. Try again later.",
            reason=Reason.DAILY_LIMIT,
            retry_after=ceil(wait.total_seconds()),
        )
