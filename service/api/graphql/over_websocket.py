"""GraphQL over a WebSocket, in the `graphql-transport-ws` protocol."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import aclosing, suppress
from contextvars import copy_context

import msgspec
from graphql import OperationType
from starlette.types import Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from domain.values.errors import Code, Refusal
from projections.redis.stopping import stop
from service.api.graphql import socket_messages as messages
from service.api.graphql.engine import Engine
from service.api.graphql.errors import Failure, RequestFailed, formatted
from service.api.graphql.socket_messages import PROTOCOL
from service.api.http.direct_line import DirectLine, declined
from service.api.http.outlet import FAREWELL_SECONDS, Outlet, too_slow
from service.api.http.requests import address_of
from service.limits.shedding import too_busy
from service.players.auth.caller import Caller
from service.players.subscriptions import Draining
from service.telemetry.failures import public_refusal

_INIT_SECONDS = 10
_PONG = b'{"type":"pong"}'
_LONGEST_REASON = 123  # Bytes, in a close frame.


class _Closing(Exception):
    def __init__(self, code: int, reason: Exception | str) -> None:
        self.code = code
        self.reason = Refusal(Code.BAD_INPUT, reason) if isinstance(reason, str) else reason


class Connection:
    def __init__(self, engine: Engine, socket: WebSocket, send: Send) -> None:
        """`send` is the server's own, which skips Starlette's checks on each message."""
        self._engine = engine
        self._gate = engine.gate
        self._limits = engine.gate.settings.limits
        self._socket = socket
        self._address = address_of(engine.gate, socket)
        self._authorization: str | None = None
        self._operations: dict[str, asyncio.Task[None]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        """All running tasks, including those whose operation has ended and that are sending its
        end.
        """
        self._outlet = Outlet(send, self._limits.slow_reader_seconds, self._stalled)
        self._line = DirectLine.of(socket.scope)
        self._context = copy_context()
        self._deadline = asyncio.timeout(_INIT_SECONDS)
        self._closing: _Closing | None = None
        self._is_signed_in = False

    async def serve(self) -> None:
        socket = self._socket
        if PROTOCOL not in socket.scope["subprotocols"]:
            await socket.accept()
            await socket.close(4406, f"{Code.BAD_INPUT}: Use the subprotocol {PROTOCOL}.")
            return
        await socket.accept(PROTOCOL)
        try:
            async with self._deadline:
                await self._greet()
                while True:
                    await self._handle(await self._receive(self._begin_at_once))
        except TimeoutError:
            idle = Refusal(Code.UNAUTHENTICATED, "No `connection_init` with a valid token came.")
            closing = self._closing or _Closing(4408, idle)
        except _Closing as raised:
            closing = raised.with_traceback(None)
        except WebSocketDisconnect:
            return
        except Exception as error:
            closing = _Closing(1011, error)
        finally:
            await stop(self._tasks)
            self._outlet.close()
        await self._say_goodbye(closing.code, public_refusal(closing.reason))

    async def _say_goodbye(self, code: int, why: Refusal) -> None:
        reason = f"{why.code}: {why.message}".encode(errors="replace")[:_LONGEST_REASON]
        with suppress(TimeoutError, WebSocketDisconnect, RuntimeError):
            async with asyncio.timeout(FAREWELL_SECONDS):
                await self._socket.close(code, reason.decode(errors="ignore"))

    def _interrupt(self, closing: _Closing) -> None:
        """Closes the socket from outside the task that reads it."""
        self._close_at(0)
        self._closing = self._closing or closing

    def _close_at(self, when: float) -> None:
        if self._closing is None:
            with suppress(RuntimeError):  # It is closing already.
                self._deadline.reschedule(when)

    def _stalled(self) -> None:
        self._interrupt(_Closing(1013, too_slow()))

    async def _greet(self) -> None:
        while not isinstance(message := await self._receive(), messages.Init):
            if isinstance(message, messages.Subscribe | messages.Unfit):
                raise _Closing(4401, "Send `connection_init` first.")
            await self._handle(message)
        self._authorization = message.authorization() or self._socket.headers.get("authorization")
        caller = await self._identify()
        await self._admit(caller)
        self._allow_idling(caller)
        await self._send(b'{"type":"connection_ack"}')

    async def _identify(self) -> Caller:
        return await self._gate.authenticator.identify(self._authorization, self._address)

    async def _admit(self, caller: Caller) -> None:
        try:
            await self._gate.rates.admit(caller)
        except Refusal as refusal:
            raise _Closing(1013, refusal) from None

    def _allow_idling(self, caller: Caller) -> None:
        """Keeps the socket open for as long as the caller's token lasts, and a little more."""
        self._is_signed_in = caller.player_id is not None
        left = self._limits.idle_socket_seconds
        if caller.expires_at is not None:
            left += (caller.expires_at - self._gate.now()).total_seconds()
        self._close_at(asyncio.get_running_loop().time() + left)

    async def _receive(
        self, meanwhile: Callable[[bytes], bool] = declined
    ) -> messages.Message | messages.Unfit:
        self._line.to_application = meanwhile
        try:
            event = await self._socket.receive()
        finally:
            self._line.to_application = declined
        if event["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        frame = (event.get("text") or "").encode() or event.get("bytes") or b""
        try:
            return messages.read_message(frame, self._limits)
        except Refusal as refusal:
            raise _Closing(4400, refusal) from None

    async def _handle(self, message: messages.Message | messages.Unfit) -> None:
        if isinstance(message, messages.Subscribe | messages.Unfit):
            if message.id in self._operations:
                raise _Closing(4409, "That operation id is in use.")
            await self._begin(message)
        elif isinstance(message, messages.Complete):
            if task := self._operations.pop(message.id, None):
                await stop([task])
        elif isinstance(message, messages.Ping):
            await self._send(_PONG)
        elif isinstance(message, messages.Init):
            raise _Closing(4429, "Send `connection_init` once.")

    async def _begin(self, message: messages.Subscribe | messages.Unfit) -> None:
        most = self._limits.max_socket_operations
        if isinstance(message, messages.Unfit):
            await self._admit(Caller(self._address))
            await self._send(_error(message.id, [formatted(message.reason)]))
        elif self._engine.must_shed(message.payload):
            await self._send(_error(message.id, [formatted(too_busy())]))
        elif len(self._tasks) >= most:
            problem = f"This socket is running {most} operations. Wait for one, or end one."
            refusal = Refusal(Code.RATE_LIMITED, problem, retry_after=1)
            await self._send(_error(message.id, [formatted(refusal)]))
        else:
            self._start(message)

    def _begin_at_once(self, frame: bytes) -> bool:
        """Answers a ping, or starts or sheds an operation, where `_handle` would do just that."""
        if len(self._tasks) >= self._limits.max_socket_operations:
            return False
        with suppress(Refusal):
            message = messages.read_message(frame, self._limits)
            if isinstance(message, messages.Ping):
                return self._line.to_client(_PONG)
            if isinstance(message, messages.Subscribe) and message.id not in self._operations:
                if self._engine.must_shed(message.payload):
                    return self._line.to_client(_error(message.id, [formatted(too_busy())]))
                self._start(message)
                return True
        return False

    def _start(self, message: messages.Subscribe) -> None:
        task = asyncio.create_task(self._run(message), context=self._context.copy())
        self._operations[message.id] = task
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _run(self, message: messages.Subscribe) -> None:
        start = b'{"id":%b,"type":' % msgspec.json.encode(message.id)
        ending: bytes | None = start + b'"complete"}'
        try:
            caller = await self._identify()
            if not self._is_signed_in:
                self._allow_idling(caller)
            engine, request = self._engine, message.payload
            operation = await engine.admit(request, caller)
            if operation.kind is OperationType.SUBSCRIPTION:
                async with aclosing(engine.stream(operation, request, caller)) as results:
                    async for result in results:
                        await self._send(_next(start, result))
            else:
                await self._send(_next(start, await engine.answer(operation, request, caller)))
        except WebSocketDisconnect:
            return
        except Exception as error:
            ending = self._ending_after(error, message.id)
        if ending is not None:
            self._operations.pop(message.id, None)
            with suppress(WebSocketDisconnect):
                await self._send(ending)

    def _ending_after(self, error: Exception, operation_id: str) -> bytes | None:
        """The operation's last message, or None if the whole socket closes.

        This is not in `_run`, because the error refers to that frame and would form a cycle.
        """
        failed = error if isinstance(error, RequestFailed) else RequestFailed([error])
        # After an `error`, clients give the operation up. After this code, they reconnect.
        if isinstance(failed.refusals[0], Draining):
            self._interrupt(_Closing(1012, failed.refusals[0]))
            return None
        return _error(operation_id, failed.errors)

    async def _send(self, text: bytes) -> None:
        try:
            if self._line.to_client(text):
                self._outlet.sent += 1  # It shows that the client is still reading.
            else:
                await self._outlet.send({"type": "websocket.send", "text": text.decode()})
        except (OSError, RuntimeError):  # The client has gone, or has missed a ping.
            raise WebSocketDisconnect from None


def _next(start: bytes, result: bytes) -> bytes:
    return b"".join((start, b'"next","payload":', result, b"}"))


def _error(operation_id: str, errors: Iterable[Failure]) -> bytes:
    return msgspec.json.encode({"id": operation_id, "type": "error", "payload": errors})
