"""Rates for each player and address.

A budget refills evenly over a minute, so what was spent is kept as a debt: the time until the
budget is whole again. Each process decides from its own copy of a debt, and settles with Redis a
few times a second, so an ordinary request waits for nothing and no limit lapses with Redis.
"""

import asyncio
import math
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Protocol

from cachetools import TTLCache

from domain.values.errors import Code, Refusal
from projections.redis.connection import RedisAway
from projections.redis.keyspace import Keyspace
from projections.redis.scripts import Script
from service.limits.costs import FREE, Cost
from service.settings.limits import WHILE_IN_PLAY, Limits
from service.store.lull import until_tick

POINTS_PER_REQUEST = 1000

_MINUTE = 60.0
_SETTLE_SECONDS = 0.25
_DEBTS_PER_CALL = 200
_REMEMBERED_DEBTS = 50_000

# What a caller has spent is stored as a key's time to live, so no clocks are compared, and the key
# vanishes once the budget has refilled.
_SETTLE = Script("""
    local debts = {}
    for at = 1, #args, 2 do
        local key = prefix .. 'rate:' .. args[at]
        local debt = math.max(redis.call('PTTL', key), 0) + tonumber(args[at + 1])
        if debt > 0 then redis.call('SET', key, 1, 'PX', string.format('%d', debt)) end
        debts[#debts + 1] = debt
    end
    return debts
""")

_Charge = tuple[str, str, int, int]
"""What is counted, for whom, how many, and how many a minute allows."""


class Spender(Protocol):
    """Whose budgets a request counts against."""

    @property
    def address(self) -> str: ...

    @property
    def player_id(self) -> str | None: ...

    @property
    def is_service(self) -> bool: ...


class _Debt:
    __slots__ = ("key", "paid_at", "unsettled")

    def __init__(self, key: str) -> None:
        self.key = key
        self.paid_at = 0.0
        self.unsettled = 0.0


class Rates:
    def __init__(self, limits: Limits, keyspace: Keyspace) -> None:
        self._limits = limits
        self._keyspace = keyspace
        self._debts: TTLCache[tuple[str, str], _Debt] = TTLCache(_REMEMBERED_DEBTS, WHILE_IN_PLAY)
        self._unsettled: set[_Debt] = set()

    async def admit(self, caller: Spender, cost: Cost = FREE) -> None:
        """Counts one request, or raises RATE_LIMITED and counts nothing."""
        limits = self._limits
        if not limits.rate_limits:
            return
        weight = 1 + cost.points // POINTS_PER_REQUEST
        address, player = caller.address, caller.player_id
        # The heaviest request takes a whole minute's budget, so that none is impossible.
        charges = [
            (what, whose, min(weight, most), most) for what, whose, most in self._budgets(caller)
        ]
        if caller.is_service or not cost.is_scarce:
            self._charge(charges)
            return
        scarce = [
            ("new guests", address, cost.guests, limits.guests_per_minute),
            ("invite codes tried", address, cost.invite_tries, limits.invite_tries_per_minute),
            ("audits and records", player or address, cost.audits, limits.audits_per_minute),
            ("recovery secrets", address, cost.secret_tries, limits.secret_tries_per_minute),
            ("phrases", player or address, cost.phrases, limits.phrases_per_minute),
        ]
        scarce = [charge for charge in scarce if charge[2]]
        # These budgets are small enough for a moment's lag between replicas to matter.
        debts = [self._debt(what, whose) for what, whose, _, _ in scarce]
        await self._settle(debts)
        self._charge(charges + scarce)
        await self._settle(debts)

    def charge_afterwards(self, caller: Spender, points: int) -> None:
        """Counts work that is done already, so the caller's next requests may have to wait."""
        limits, weight = self._limits, points // POINTS_PER_REQUEST
        if not weight or not limits.rate_limits:
            return
        for what, whose, per_minute in self._budgets(caller):
            debt, seconds = self._debt(what, whose), _MINUTE * min(weight / per_minute, 1)
            debt.paid_at = max(debt.paid_at, time.monotonic()) + seconds
            debt.unsettled += seconds
            self._unsettled.add(debt)

    async def pace(self, caller: Spender, cost: Cost) -> None:
        """Waits until the rate allows the cost. A stream is slowed down rather than broken off."""
        while True:
            try:
                return await self.admit(caller, cost)
            except Refusal as refusal:
                await asyncio.sleep(refusal.retry_after or _MINUTE)

    async def run(self) -> None:
        """Shares this process's spending with the other replicas, for ever."""
        while True:
            await asyncio.sleep(until_tick(_SETTLE_SECONDS))
            debts, self._unsettled = list(self._unsettled), set()
            for start in range(0, len(debts), _DEBTS_PER_CALL):
                await self._settle(debts[start : start + _DEBTS_PER_CALL])

    def _budgets(self, caller: Spender) -> list[tuple[str, str, int]]:
        """What each request counts against: its name, whose it is, and what a minute allows."""
        limits, player = self._limits, caller.player_id
        address = ("requests from your address", caller.address, limits.address_requests_per_minute)
        if player is None:
            return [address]
        if caller.is_service:
            return [("requests by your service", player, limits.service_requests_per_minute)]
        return [address, ("requests by you", player, limits.player_requests_per_minute)]

    def _charge(self, charges: Iterable[_Charge]) -> None:
        now = time.monotonic()
        allowed = []
        for what, whose, amount, per_minute in charges:
            debt, seconds = self._debt(what, whose), _MINUTE * amount / per_minute
            owed = max(debt.paid_at - now, 0) + seconds
            if owed > _MINUTE:
                raise _refusal(what, amount, per_minute, math.ceil(owed - _MINUTE))
            allowed.append((debt, seconds, owed))
        for debt, seconds, owed in allowed:
            debt.paid_at = now + owed
            debt.unsettled += seconds
            self._unsettled.add(debt)

    def _debt(self, what: str, whose: str) -> _Debt:
        debt = self._debts.get((what, whose)) or _Debt(f"{what.split()[0]}:{whose}")
        self._debts[what, whose] = debt  # This renews its expiry.
        return debt

    async def _settle(self, debts: list[_Debt]) -> None:
        """Tells Redis what was spent here, and learns what was spent elsewhere."""
        spent: list[str | int] = []
        for debt in debts:
            milliseconds = int(debt.unsettled * 1000)
            debt.unsettled -= milliseconds / 1000
            spent += debt.key, milliseconds
        with suppress(RedisAway):
            # The time is taken first, so that a slow reply counts against nobody.
            now = time.monotonic()
            shared = await self._keyspace.run(_SETTLE, *spent)
            for debt, milliseconds in zip(debts, shared, strict=True):
                debt.paid_at = max(debt.paid_at, now + milliseconds / 1000 + debt.unsettled)


def _refusal(what: str, amount: int, per_minute: int, wait: int) -> Refusal:
    if amount > per_minute:
        problem = f"This counts as {amount} {what}, and a minute allows {per_minute}. Ask for less."
        return Refusal(Code.TOO_LARGE, problem)
    problem = f"Too many {what}: a minute allows {per_minute}. Try again in {wait} s."
    return Refusal(Code.RATE_LIMITED, problem, retry_after=wait)
