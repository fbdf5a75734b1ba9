"""An OIDC issuer's public keys: kept, fetched again as they age or rotate, and never too often."""

import asyncio
import logging
from datetime import datetime, timedelta
from typing import Any

import msgspec

from domain.values.errors import Code, Refusal
from service.store.time import Now

MAX_AGE = timedelta(minutes=5)
LEAST_PAUSE = timedelta(seconds=5)

_PATIENCE_SECONDS = 5

logger = logging.getLogger(__name__)

Jwk = dict[str, Any]


class _Discovery(msgspec.Struct):
    issuer: str
    jwks_uri: str


class _KeySet(msgspec.Struct):
    keys: list[Jwk]


class _Unusable(Exception):
    """The issuer's answer can't be used. The message quotes none of it, so it is safe to log."""


class IssuerKeys:
    def __init__(self, issuer: str, jwks_url: str | None, now: Now) -> None:
        self._issuer = issuer
        self._jwks_url = jwks_url
        self._now = now
        self._keys: list[Jwk] = []
        self._fetched_at: datetime | None = None
        self._tried_at: datetime | None = None
        self._fetching: asyncio.Task[None] | None = None
        self._is_down = False

    async def named(self, kid: str | None) -> list[Jwk]:
        """The keys with that id. While the issuer is down, the keys that are known stay valid.

        An unknown id then raises UNAVAILABLE, since it may belong to a new key.
        """
        known = self._matching(kid)
        if known and not self._has_passed(MAX_AGE, self._fetched_at):
            return known
        if self._fetching is None and self._has_passed(LEAST_PAUSE, self._tried_at):
            self._fetching = asyncio.create_task(self._refresh())
        if self._fetching is not None and not (known and self._is_down):
            await asyncio.shield(self._fetching)
        found = self._matching(kid)
        if not found and self._is_down:
            problem = "The sign-in provider can't be reached to check your token. Try again soon."
            raise Refusal(Code.UNAVAILABLE, problem, retry_after=LEAST_PAUSE.seconds)
        return found

    async def close(self) -> None:
        if self._fetching is not None:
            self._fetching.cancel()
            await asyncio.wait([self._fetching])

    def _matching(self, kid: str | None) -> list[Jwk]:
        return [key for key in self._keys if kid is None or key.get("kid") == kid]

    def _has_passed(self, time: timedelta, since: datetime | None) -> bool:
        return since is None or abs(self._now() - since) >= time

    async def _refresh(self) -> None:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                keys = await self._fetch()
        except (_Unusable, TimeoutError, ValueError) as error:
            cause = str(error) if isinstance(error, _Unusable) else type(error).__name__
            logger.warning("Can't fetch the OIDC issuer's keys (%s).", cause)
            self._is_down = True
        else:
            self._keys = [key for key in keys if key.get("use", "sig") == "sig"]
            self._fetched_at, self._is_down = self._now(), False
        finally:
            self._tried_at, self._fetching = self._now(), None

    async def _fetch(self) -> list[Jwk]:
        url = self._jwks_url or await self._discover()
        return msgspec.json.decode(await _document(url), type=_KeySet).keys

    async def _discover(self) -> str:
        url = self._issuer.rstrip("/") + "/.well-known/openid-configuration"
        found = msgspec.json.decode(await _document(url), type=_Discovery)
        if found.issuer != self._issuer:
            raise _Unusable("its discovery document's `issuer` is not FAIRTABLE_OIDC_ISSUER")
        if self._issuer.startswith("https:") and not found.jwks_uri.startswith("https:"):
            raise _Unusable("its `jwks_uri` is not HTTPS")
        return found.jwks_uri


async def _document(url: str) -> bytes:
    # Imported here, so that a server without a provider never loads aiohttp.
    from service.outgoing import NoDocument, fetch_document

    try:
        return await fetch_document(url)
    except NoDocument as error:
        raise _Unusable(error) from None
