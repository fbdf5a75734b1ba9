"""A thread for code that may never return."""

import asyncio
import ctypes
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")

_Inbox = SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None]


class BotThread:
    """Runs one bot's choice at a time. It is a daemon thread, so an exit doesn't wait for it."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._thread: Thread | None = None
        self._inbox: _Inbox | None = None

    async def run(self, think: Callable[[], T]) -> T:
        """Runs `think` on the thread.

        Cancelling the call interrupts it, and until it has ended, further calls raise
        `TimeoutError`.
        """
        async with self._turn:
            thought: Future[T] = Future()
            self._open_inbox().put((think, thought))
            try:
                return await asyncio.wrap_future(thought)
            except asyncio.CancelledError:
                if not thought.cancel() and not thought.done():
                    self._interrupt()
                raise

    def close(self) -> None:
        if self._inbox is not None:
            self._inbox.put(None)
            self._inbox = None

    def _open_inbox(self) -> _Inbox:
        if self._inbox is None:
            if self._thread is not None and self._thread.is_alive():
                raise TimeoutError  # The thread hangs outside Python, and new ones might too.
            self._inbox = SimpleQueue()
            self._thread = Thread(target=_work, args=[self._inbox], name="bot", daemon=True)
            self._thread.start()
        return self._inbox

    def _interrupt(self) -> None:
        """Stops the thread, since an endless loop would compete with the event loop for ever."""
        if self._thread is not None and self._thread.ident and self._thread.is_alive():
            thread = ctypes.c_ulong(self._thread.ident)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(SystemExit))
        self.close()


def _work(inbox: _Inbox) -> None:
    with suppress(SystemExit):
        while job := inbox.get():
            think, thought = job
            if thought.set_running_or_notify_cancel():
                try:
                    thought.set_result(think())
                except Exception as error:
                    thought.set_exception(error)
