"""What the GraphQL transports share."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, nullcontext

from graphql import OperationType

from domain.values.errors import Refusal
from service.api.gate import Gate
from service.api.graphql import execution
from service.api.graphql.documents import Documents, PreparedOperation, Request
from service.api.graphql.errors import RequestFailed
from service.api.schema import build_schema
from service.limits.costs import Cost
from service.limits.pacing import begin_work
from service.players.auth.caller import Caller

_DEAREST_READING = 1_000_000
_DEAR_RESULT_POINTS = 50_000


class Engine:
    """Runs GraphQL for every transport. Each method raises `RequestFailed` if it has no data."""

    def __init__(self, gate: Gate) -> None:
        self.gate = gate
        self._documents = Documents(build_schema(gate.catalogue), gate.settings.limits)

    def must_shed(self, request: Request) -> bool:
        """Whether the server is so busy that the transport should refuse a command unread."""
        operation = self._documents.known(request) if self.gate.in_flight.is_full else None
        return operation is not None and operation.kind is OperationType.MUTATION

    async def admit(self, request: Request, caller: Caller) -> PreparedOperation:
        """Checks the request against every limit.

        Raises a `Refusal` if the caller is over a rate.
        """
        operation = self._documents.known(request)
        if operation is None:
            # At its worst, validation grows with the square of a document's length.
            reading = Cost(points=min(len(request.query) ** 2 // 2000, _DEAREST_READING))
            await self.gate.rates.admit(caller, reading)
            operation = await self._documents.learn(request)
        try:
            cost = operation.price.cost(request.variables)
        except Refusal as refusal:
            await self.gate.rates.admit(caller)
            raise RequestFailed([refusal]) from None
        await self.gate.rates.admit(caller, cost)
        return operation

    async def answer(self, operation: PreparedOperation, request: Request, caller: Caller) -> bytes:
        context = self.gate.context_for(caller)
        is_command = operation.kind is OperationType.MUTATION
        if not is_command:
            await self.gate.turnstile.wait()
        work = begin_work()
        try:
            with self.gate.in_flight if is_command else nullcontext():
                return await execution.answer(operation, request.variables, context)
        finally:
            self.gate.charge_for(caller, work)

    async def stream(
        self, operation: PreparedOperation, request: Request, caller: Caller
    ) -> AsyncGenerator[bytes, None]:
        """A subscription's results, or the one result of any other operation."""
        if operation.kind is not OperationType.SUBSCRIPTION:
            yield await self.answer(operation, request, caller)
            return
        context = self.gate.context_for(caller)
        cost = operation.price.cost(request.variables)
        is_dear = cost.audits or cost.points >= _DEAR_RESULT_POINTS
        work = begin_work()
        views, renderer = await execution.subscribe(operation, request.variables, context)
        try:
            async with aclosing(views):
                async for view in views:
                    result = await renderer.render(view)
                    del view  # A waiting subscriber must not keep it alive.
                    if work.folding_points:
                        self.gate.rates.charge_afterwards(caller, work.take_folding_points())
                    yield result
                    if is_dear:
                        await self.gate.rates.pace(caller, cost)
        except Exception as error:
            raise RequestFailed([error]) from None
