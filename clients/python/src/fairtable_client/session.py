"""Who is signed in, and with which token."""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable
from datetime import datetime

from fairtable_proofs.values import Json

from fairtable_client.api import Api
from fairtable_client.errors import ApiError
from fairtable_client.shelf import Shelf

TokenSource = str | Callable[[], str | Awaitable[str]]

CREDENTIALS = "token expiresAt player { id name }"
_ME = "{ me { id name } }"
_RENEW = f"mutation {{ renewToken {{ {CREDENTIALS} }} }}"
# A timer stands still while its machine sleeps, so the time is looked at this often.
_LONGEST_SLEEP_SECONDS = 60


class Session:
    def __init__(self, api: Api, shelf: Shelf, source: TokenSource | None) -> None:
        self._api = api
        self._shelf = shelf
        self._source = source
        self._kept: Json | None = None
        self._renewal: asyncio.Task[None] | None = None
        self._changing = asyncio.Lock()

    async def token(self) -> str | None:
        if self._source is not None:
            token = self._source() if callable(self._source) else self._source
            return (await token if inspect.isawaitable(token) else token).strip()
        kept = await self._current()
        return str(kept["token"]) if kept else None

    async def is_guest(self) -> bool:
        kept = await self._current() if self._source is None else None
        return kept is not None and kept["renewAt"] is not None

    async def me(self) -> Json | None:
        try:
            player: Json | None = (await self._api.request(_ME))["me"]
        except ApiError as error:
            if error.code != "UNAUTHENTICATED":
                raise
            return None
        return player

    async def player_id(self) -> str:
        kept = await self._current() if self._source is None else None
        player = kept["player"] if kept else (await self._api.request(_ME))["me"]
        if player is None:
            raise ApiError(
                "Nobody is signed in. Sign in first.", "UNAUTHENTICATED", "NOT_SIGNED_IN"
            )
        return str(player["id"])

    async def begin(self, mutation: str, argument: str, value: str) -> Json:
        """Signs in by a mutation that gives a guest's credentials."""
        query = (
            f"mutation ($value: String!) {{ {mutation}({argument}: $value) {{ {CREDENTIALS} }} }}"
        )
        credentials = (await self._api.request_as(None, query, {"value": value}))[mutation]
        return await self._switch_to(_renewable(credentials))

    async def adopt(self, token: str) -> Json:
        """Signs in with a given token, and finds out by trying whether it can be renewed."""
        try:
            session = _renewable((await self._api.request_as(token, _RENEW, {}))["renewToken"])
        except ApiError as error:
            if error.code != "FORBIDDEN":
                raise
            player = (await self._api.request_as(token, _ME, {}))["me"]
            session = {"token": token, "player": player, "renewAt": None}
        return await self._switch_to(session)

    async def end(self) -> None:
        self.close()
        async with self._changing:
            self._source = self._kept = None
            await self._shelf.delete("session")

    def close(self) -> None:
        if self._renewal is not None:
            self._renewal.cancel()
            self._renewal = None

    async def _switch_to(self, session: Json) -> Json:
        self.close()
        async with self._changing:
            await self._shelf.set("session", session)
            self._source, self._kept = None, session
        await self._current()
        return dict(session["player"])

    async def _current(self) -> Json | None:
        async with self._changing:
            kept = self._kept = self._kept or await self._shelf.get("session")
            if kept is None or kept["renewAt"] is None:
                return kept
            self._renewal = self._renewal or asyncio.create_task(self._renew_in_time())
            if kept["renewAt"] <= time.time() * 1000:
                answer = await self._api.request_as(kept["token"], _RENEW, {})
                self._kept = _renewable(answer["renewToken"])
                await self._shelf.set("session", self._kept)
            return self._kept

    async def _renew_in_time(self) -> None:
        """Renews the token before it expires, even if the client only listens."""
        while self._kept is not None:
            due = self._kept["renewAt"] / 1000 - time.time()
            await asyncio.sleep(min(due, _LONGEST_SLEEP_SECONDS) if due > 0 else 1)
            try:
                await self._current()
            except ApiError as error:
                if not error.is_passing:
                    return  # The next request gets the same refusal, and reports it.


def _renewable(credentials: Json) -> Json:
    now = time.time()
    left = datetime.fromisoformat(credentials["expiresAt"]).timestamp() - now
    renew_at = round((now + max(left / 2, 1)) * 1000)
    return {"token": credentials["token"], "player": credentials["player"], "renewAt": renew_at}
