"""The subscriptions that are open in this process, and every reason to end one."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from domain.streams.player import player_stream
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from projections.redis.presence import Presence, follower
from service.players.auth.authenticator import Authenticator
from service.players.auth.caller import Caller
from service.players.auth.tokens import invalid_token
from service.players.known import KnownPlayers
from service.settings.limits import Limits
from service.store.time import Now
from service.telemetry import metrics

LINGER_SECONDS = 5.0
"""How long a player still counts as following a match, so that a reload goes unnoticed."""


class Draining(Refusal):
    def __init__(self) -> None:
        super().__init__(
            Code.UNAVAILABLE,
            "This server is shutting down. Reconnect, and resume from the last version you got.",
            reason=Reason.SHUTTING_DOWN,
            retry_after=1,
        )


class Subscription:
    """One open subscription.

    It has no queue: its reader pulls what is new after `wait`, so a slow reader costs no memory.
    """

    __slots__ = ("_authenticator", "_caller", "_doubted", "_ending", "_waiter", "_woken")

    def __init__(self, caller: Caller, authenticator: Authenticator) -> None:
        self._caller = caller
        self._authenticator = authenticator
        self._woken = False
        self._doubted = False
        self._ending: Refusal | None = None
        self._waiter: asyncio.Future[None] | None = None

    def wake(self, _message: object = None) -> None:
        self._woken = True
        if self._waiter is not None and not self._waiter.done():
            self._waiter.set_result(None)

    def end(self, reason: Refusal) -> None:
        self._ending = self._ending or reason
        self.wake()

    def expire(self) -> None:
        self.end(invalid_token("has expired"))

    def doubt(self) -> None:
        """Notes that the player's account has changed, so the token must be checked again."""
        self._doubted = True
        self.wake()

    async def wait(self) -> None:
        """Waits until something may be new. Raises the reason if the subscription must end."""
        if not self._woken:
            self._waiter = asyncio.get_running_loop().create_future()
            try:
                await self._waiter
            finally:
                self._waiter = None
        self._woken = False
        await self.require_open()

    async def wait_at_most(self, seconds: float) -> None:
        timer = asyncio.get_running_loop().call_later(seconds, self.wake)
        try:
            await self.wait()
        finally:
            timer.cancel()

    async def require_open(self) -> None:
        if self._ending is not None:
            raise self._ending
        if self._doubted:
            self._doubted = False
            try:
                await self._authenticator.confirm(self._caller)
            except Refusal as refusal:
                if refusal.code is not Code.UNAVAILABLE:
                    raise
                self._doubted = True


class Subscriptions:
    def __init__(
        self,
        limits: Limits,
        known: KnownPlayers,
        presence: Presence,
        authenticator: Authenticator,
        now: Now,
    ) -> None:
        self.draining = False
        self._limits = limits
        self._presence = presence
        self._authenticator = authenticator
        self._now = now
        self._by_player: dict[str, set[Subscription]] = {}
        known.listeners.append(self._doubt)

    def __len__(self) -> int:
        return sum(map(len, list(self._by_player.values())))

    @contextmanager
    def open(self, caller: Caller, *, following: str | None = None) -> Iterator[Subscription]:
        """Meanwhile the player counts as there, and as `following` the match with that id."""
        player_id = caller.require_player()
        if self.draining:
            raise Draining
        most = self._limits.max_subscriptions
        if len(self._by_player.get(player_id, ())) >= most:
            raise Refusal(
                Code.RATE_LIMITED,
                f"You have {most} subscriptions open. Close one.",
                reason=Reason.TOO_MANY_SUBSCRIPTIONS,
                retry_after=1,
            )
        subscription = Subscription(caller, self._authenticator)
        expiry = None
        if caller.expires_at is not None:
            left = (caller.expires_at - self._now()).total_seconds()
            expiry = asyncio.get_running_loop().call_later(left, subscription.expire)
        self._by_player.setdefault(player_id, set()).add(subscription)
        metrics.SUBSCRIPTIONS.inc()
        subscription.doubt()  # The player may have changed since the token was checked.
        try:
            with (
                self._presence.holding(player_stream(player_id)),
                self._presence.holding(follower(following, player_id), LINGER_SECONDS)
                if following
                else nullcontext(),
            ):
                yield subscription
        finally:
            self._forget(player_id, subscription)
            if expiry is not None:
                expiry.cancel()

    def drain(self) -> None:
        """Tells every subscriber to reconnect elsewhere, and takes no new ones."""
        self.draining = True
        for subscriptions in self._by_player.values():
            for subscription in subscriptions:
                subscription.end(Draining())

    def _doubt(self, player_id: str | None) -> None:
        for one in self._by_player if player_id is None else [player_id]:
            for subscription in self._by_player.get(one, ()):
                subscription.doubt()

    def _forget(self, player_id: str, subscription: Subscription) -> None:
        metrics.SUBSCRIPTIONS.dec()
        self._by_player[player_id].discard(subscription)
        if not self._by_player[player_id]:
            del self._by_player[player_id]
