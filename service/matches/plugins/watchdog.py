"""Interrupts a plug-in's method that runs too long, on whichever thread it was called.

The methods themselves are wrapped, so no caller can forget to be careful. Built-in games are not.
"""

import ctypes
import inspect
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from types import FrameType
from typing import Any, Protocol

from domain.game.completeness import EFFECT_METHODS, MOVE_METHODS
from domain.game.interface import AnyGame, Game
from domain.match.aggregate import Match
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason

# How often a call is checked before it counts as hung. Counting checks rather than seconds means
# that a frozen process blames no game.
_LOOKS = 20
# A bot may think for longer, on a thread of its own that `Thinking` interrupts.
_GAME_METHODS = [name for name in vars(Game) if not name.startswith("_") and name != "bot_move"]


class Listener(Protocol):
    def note_interruption(self, method: str, match: Match | None) -> None:
        """Called on the watchdog's thread, just before the interrupt."""

    def require_readable(self, match_id: str) -> None:
        """Raises if the match should get no further call of a method that has hung."""


class _Interrupt(BaseException):
    """Not an `Exception`, which the plug-in might catch."""


@dataclass(eq=False, slots=True)
class _Call:
    method: str
    caller: FrameType | None
    is_interrupted: bool = False


_calls: dict[int, _Call] = {}
_suspects: dict[str, Listener] = {}
"""The methods that have hung. One request could call such a method hundreds of times."""
_ending = threading.Lock()
"""Held while a call ends or is interrupted, so that an interrupt never hits what comes after it."""


@contextmanager
def watching(games: Iterable[AnyGame], seconds: float, listener: Listener) -> Iterator[None]:
    for game in games:
        _limit_methods(type(game), _GAME_METHODS)
        for kind in (*game.move_types, *game.effect_types):
            _limit_methods(kind, (*MOVE_METHODS, *EFFECT_METHODS))
    done = threading.Event()
    threading.Thread(target=_watch, args=[seconds, listener, done], daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _limit_methods(kind: type, names: Iterable[str]) -> None:
    for owner in kind.__mro__:
        if owner.__module__.startswith("domain."):
            continue
        for name in vars(owner).keys() & names:
            member, title = vars(owner)[name], f"{owner.__name__}.{name}"
            if isinstance(member, property) and member.fget is not None:
                setattr(owner, name, property(_limited(member.fget, title)))
            elif isinstance(member, staticmethod | classmethod):
                setattr(owner, name, type(member)(_limited(member.__func__, title)))
            elif inspect.isfunction(inspect.unwrap(member)):
                setattr(owner, name, _limited(member, title))


def _limited(method: Callable[..., Any], title: str) -> Callable[..., Any]:
    if hasattr(method, "is_limited"):
        return method

    @wraps(method)
    def limited(*arguments: Any, **keywords: Any) -> Any:
        thread = threading.get_ident()
        if thread in _calls:  # The outermost call's time covers this one's.
            return method(*arguments, **keywords)
        call = _Call(title, sys._getframe(1))
        if (listener := _suspects.get(title)) and (match := _match_of(call.caller)):
            listener.require_readable(match.id)
        try:
            try:
                _calls[thread] = call
                result = method(*arguments, **keywords)
                # A generator's work is done here, in Python, where it can be interrupted.
                return [each for each in result] if isinstance(result, Iterator) else result  # noqa: C416
            finally:
                with _ending:
                    del _calls[thread]
                    if call.is_interrupted:
                        _raise_in(thread, None)
        except _Interrupt:
            _calls.pop(thread, None)
            problem = "The game's rules took too long, and were stopped. Tell the operator."
            raise Refusal(Code.INTERNAL, problem, reason=Reason.GAME_FAULTY) from None

    vars(limited)["is_limited"] = True
    return limited


def _watch(seconds: float, listener: Listener, done: threading.Event) -> None:
    looks: dict[_Call, int] = {}
    while not done.wait(seconds / _LOOKS):
        running = _calls.copy()
        looks = {call: looks.get(call, 0) + 1 for call in running.values()}
        for thread, call in running.items():
            if looks[call] <= _LOOKS:
                continue
            with _ending:
                if _calls.get(thread) is call:
                    if not call.is_interrupted:
                        _suspects[call.method] = listener
                        listener.note_interruption(call.method, _match_of(call.caller))
                    call.is_interrupted = True
                    _raise_in(thread, _Interrupt)


def _raise_in(thread: int, error: type[BaseException] | None) -> None:
    """Raises an error in another thread. None withdraws one that has not yet been raised."""
    raised = None if error is None else ctypes.py_object(error)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), raised)


def _match_of(caller: FrameType | None) -> Match | None:
    """Finds the match that a hung call serves, in the nearest stack frame that has one.

    A game is never told its match, so this looks for a local variable, or a view's `_match`.
    """
    while caller is not None:
        names = dict(caller.f_locals)
        for value in (*names.values(), getattr(names.get("self"), "_match", None)):
            if isinstance(value, Match):
                return value
        caller = caller.f_back
    return None
