"""Who is signed in, and with which token."""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable
from datetime import datetime
from hashlib import sha256

from fairtable_proofs.keys import Secret
from fairtable_proofs.values import Json

from fairtable_client.api import Api
from fairtable_client.errors import ApiError
from fairtable_client.shelf import Shelf

TokenSource = str | Callable[[], str | Awaitable[str]]

CREDENTIALS = "token expiresAt player { id name }"
_ME = "{ me { id name } }"
_RENEW = f"mutation {{ renewToken {{ {CREDENTIALS} }} }}"
_RECOVER = f"mutation ($secret: String!) {{ recover(secret: $secret) {{ {CREDENTIALS} }} }}"
_CREATE = f"""mutation ($given: String!, $secret: String!) {{
  signedIn: createGuest(name: $given, recoverySecret: $secret) {{ {CREDENTIALS} }}
}}"""
_RESCUE = f"""mutation ($given: String!, $secret: String!) {{
  signedIn: rescue(code: $given, secret: $secret) {{ {CREDENTIALS} }}
}}"""
SET_SECRET = """mutation ($secret: String!, $current: String) {
  setRecoverySecret(secret: $secret, current: $current) { id }
}"""
_DAY_SECONDS = 86_400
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

    async def mend(self, refused: str | None, error: ApiError) -> bool:
        """Whether there is another token to try, now that the server has refused this one."""
        if error.code != "UNAUTHENTICATED":
            return False
        async with self._changing:
            if self._source is None and self._kept and self._kept["token"] == refused:
                await self._sign_in_again(self._kept, error)
        return await self.token() != refused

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

    async def create_guest(self, name: str) -> Json:
        player, _ = await self._begin(_CREATE, name, "secret")
        return player

    async def rescue(self, code: str) -> tuple[Json, Secret]:
        """Gives the player and her new secret, which is stored as her next one."""
        return await self._begin(_RESCUE, code, "next")

    async def recover(self, secret: Secret) -> Json:
        return await self._switch_to(await self._recovered(secret))

    async def adopt(self, token: str) -> Json:
        """Signs in with a given token, and finds out by trying whether it can be renewed."""
        try:
            session = self._renewable((await self._api.request_as(token, _RENEW, {}))["renewToken"])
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
        before = None if self._source else self._kept or await self._shelf.get("session")
        if before is None or before["player"]["id"] != session["player"]["id"]:
            await self._api.end_streams()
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
            try:
                if not kept.get("secured"):
                    await self._secure(kept)
                if kept["renewAt"] <= time.time() * 1000:
                    answer = await self._api.request_as(kept["token"], _RENEW, {})
                    await self._keep(self._renewable(answer["renewToken"]))
            except ApiError as error:
                if error.code != "UNAUTHENTICATED" or not await self._sign_in_again(kept, error):
                    raise
            return self._kept

    async def _keep(self, session: Json) -> None:
        await self._shelf.set("session", session)
        self._kept = session

    async def _secure(self, session: Json) -> None:
        """Registers the secret of a guest who was created without one, unless she has another."""
        fresh = {"secret": str(Secret.generate())}
        kept = await self._shelf_of(session).set_default("secret", fresh)
        secret = Secret.read(kept["secret"]).recovery
        try:
            await self._api.request_as(session["token"], SET_SECRET, {"secret": secret})
        except ApiError as error:
            if error.reason != "SECRET_NEEDED":
                raise
        await self._keep(session | {"secured": True})

    async def _sign_in_again(self, session: Json, error: ApiError) -> bool:
        """Signs a guest whose token ran out in with her secret, but not one who signed out."""
        if session["renewAt"] is None or error.reason == "SIGNED_OUT":
            return False
        for name in ("secret", "next"):
            if kept := await self._shelf_of(session).get(name):
                try:
                    again = await self._recovered(Secret.read(kept["secret"]))
                except ApiError as refusal:
                    if refusal.code != "NOT_FOUND" and refusal.reason != "GUESTS_OFF":
                        raise
                    continue
                if again["player"]["id"] == session["player"]["id"]:
                    await self._keep(again)
                    return True
        return False

    async def _recovered(self, secret: Secret) -> Json:
        answer = await self._api.request_as(None, _RECOVER, {"secret": secret.recovery})
        return self._renewable(answer["recover"])

    async def _begin(self, query: str, given: str, keep_as: str) -> tuple[Json, Secret]:
        """Signs in by a mutation that sets a new secret, which is stored first, for a retry too."""
        attempt = sha256(given.encode(errors="replace")).hexdigest()
        newcomer = await self._shelf.get("newcomer")
        if newcomer is None or newcomer["attempt"] != attempt:
            newcomer = {"attempt": attempt, "secret": str(Secret.generate())}
            await self._shelf.set("newcomer", newcomer)
        secret = Secret.read(newcomer["secret"])
        answer = await self._api.request_as(
            None, query, {"given": given, "secret": secret.recovery}
        )
        session = self._renewable(answer["signedIn"])
        await self._shelf_of(session).set(keep_as, {"secret": str(secret)})
        player = await self._switch_to(session)
        await self._shelf.delete("newcomer")
        return player, secret

    def _shelf_of(self, session: Json) -> Shelf:
        return self._shelf.under("players", session["player"]["id"])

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

    def _renewable(self, credentials: Json) -> Json:
        """The life that a token has left is by the server's clock, and `renewAt` by this one."""
        left = datetime.fromisoformat(credentials["expiresAt"]).timestamp() - self._api.now()
        renew_at = round((time.time() + max(min(left / 3, _DAY_SECONDS), 1)) * 1000)
        token, player = credentials["token"], credentials["player"]
        return {"token": token, "player": player, "renewAt": renew_at, "secured": True}
