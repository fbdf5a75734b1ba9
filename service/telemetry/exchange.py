"""The request or socket that is being served, so that log lines can carry its id."""

from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(slots=True)
class Exchange:
    request_id: str
    trace_id: str | None = None
    status: int | None = None
    code: str | None = None
    """The code of the last refusal. The status can't tell, since GraphQL answers with a 200."""

    def ids(self) -> dict[str, str]:
        if self.trace_id is None:
            return {"request_id": self.request_id}
        return {"request_id": self.request_id, "trace_id": self.trace_id}


current_exchange: ContextVar[Exchange | None] = ContextVar("exchange", default=None)
