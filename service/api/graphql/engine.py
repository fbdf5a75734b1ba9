"""What the GraphQL transports share."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, nullcontext

from graphql import OperationType

from domain.values.errors import Refusal
from service.api.declaring import Context
from service.api.graphql import execution
from service.api.graphql.documents import Documents, Operation, Request
from service.api.graphql.errors import RequestFailed
from service.api.schema import build_schema
from service.app import App
from service.limits.costs import Cost
from service.players.auth.caller import Caller

_DEAREST_READING = 1_000_000
_DEAR_RESULT_POINTS = 50_000


class Engine:
    """Every method raises `RequestFailed` where there is no data to give."""

    def __init__(self, app: App) -> None:
        self.app = app
        self._schema = build_schema(app.catalogue)._schema
        self._documents = Documents(self._schema, app.settings.limits)

    def must_shed(self, request: Request) -> bool:
        """Lets a transport refuse a command before it spends anything on it."""
        operation = self._documents.known(request) if self.app.in_flight.is_full else None
        return operation is not None and operation.kind is OperationType.MUTATION

    async def admit(self, request: Request, caller: Caller) -> Operation:
        """Holds the request to every limit. A caller who is over her rate gets a `Refusal`."""
        operation = self._documents.known(request)
        if operation is None:
            # At its worst, validation grows with the square of a document's length.
            reading = Cost(points=min(len(request.query) ** 2 // 2000, _DEAREST_READING))
            await self.app.rates.admit(caller, reading)
            operation = self._documents.learn(request)
        try:
            cost = operation.price.cost(request.variables)
        except Refusal as refusal:
            await self.app.rates.admit(caller)
            raise RequestFailed([refusal]) from None
        await self.app.rates.admit(caller, cost)
        return operation

    async def answer(self, operation: Operation, request: Request, caller: Caller) -> bytes:
        context = Context(self.app, caller)
        with self.app.in_flight if operation.kind is OperationType.MUTATION else nullcontext():
            return await execution.answer(self._schema, operation, request.variables, context)

    async def stream(
        self, operation: Operation, request: Request, caller: Caller
    ) -> AsyncGenerator[bytes, None]:
        """A subscription's results, or the one result of any other operation."""
        if operation.kind is not OperationType.SUBSCRIPTION:
            yield await self.answer(operation, request, caller)
            return
        context = Context(self.app, caller)
        stream = execution.results(self._schema, operation, request.variables, context)
        cost = operation.price.cost(request.variables)
        is_dear = cost.audits or cost.points >= _DEAR_RESULT_POINTS
        async with aclosing(stream):
            async for result in stream:
                yield result
                if is_dear:
                    await self.app.rates.pace(caller, cost)
