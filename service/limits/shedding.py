"""Load shedding: an overloaded process refuses further commands at once, so the rest stay quick."""

from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from service.settings.limits import Limits


class CommandsInFlight:
    """A transport runs each client's command inside `with`, which raises when there is no room."""

    def __init__(self, limits: Limits) -> None:
        self._most = limits.max_commands_in_flight
        self._count = 0

    @property
    def is_full(self) -> bool:
        return self._count >= self._most

    def __enter__(self) -> None:
        if self.is_full:
            raise too_busy()
        self._count += 1

    def __exit__(self, *_: object) -> None:
        self._count -= 1


def too_busy() -> Refusal:
    problem = "The server is too busy, and has not run your command. Send it again shortly."
    return Refusal(Code.RATE_LIMITED, problem, reason=Reason.SERVER_BUSY, retry_after=1)
