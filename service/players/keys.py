"""The signing key, the public keys that the log has published, and the server's secret."""

import json
import os
import secrets
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from pathlib import Path

import msgspec

from domain.streams.server import KEYS_STREAM, SECRET_STREAM, KeyPublished, SecretKept
from domain.streams.server_secret import ServerSecret
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from domain.values.signing import PublicKey, SigningKey
from service.settings import Settings
from service.settings.sign_in import SignIn
from service.store.changing import change_stream
from service.store.log import Log
from service.store.streams import Streams

EMBEDDED_KEY_FILE = "signing-key.pem"


def load_signing_key(settings: Settings) -> SigningKey:
    path = settings.signing_key_file or _embedded_key(settings.data_dir)
    try:
        pem = path.read_bytes()  # PowerShell's `>` writes UTF-16.
        key = SigningKey.from_pem(pem.decode(json.detect_encoding(pem)))
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise Refusal(
            Code.BAD_INPUT,
            f"Can't use {path} as the signing key: {reason}. `fairtable keygen` makes one.",
        ) from None
    if settings.sign_in.leaked_at(key.public.kid):
        raise Refusal(
            Code.BAD_INPUT,
            f"The signing key in {path} is listed in FAIRTABLE_REVOKED_KEYS. "
            "Replace it with one from `fairtable keygen`.",
        )
    return key


def _embedded_key(data_dir: Path) -> Path:
    path = data_dir / EMBEDDED_KEY_FILE
    if not path.exists():
        # Linked into place, so that a crash or a second process never leaves half a key.
        draft = path.with_suffix(f".{os.getpid()}")
        draft.touch(mode=0o600)
        with draft.open("w") as file:
            file.write(SigningKey.generate().to_pem())
            file.flush()
            os.fsync(file.fileno())
        try:
            path.hardlink_to(draft)
        except FileExistsError:
            pass
        finally:
            draft.unlink()
    return path


async def load_server_secret(log: Log) -> ServerSecret:
    """Reads the server's secret. The first process to start on a log creates it."""

    async def decide(events: list[Event]) -> list[Event]:
        kept = SecretKept(stream=SECRET_STREAM, version=1, secret=secrets.token_hex())
        return [] if events else [kept]

    (kept, *_), _ = await change_stream(log, SECRET_STREAM, decide, log.append)
    assert isinstance(kept, SecretKept)
    return ServerSecret(bytes.fromhex(kept.secret))


@dataclass(frozen=True)
class Keys:
    signing: SigningKey
    streams: Streams
    sign_in: SignIn

    async def publish(self, now: datetime) -> None:
        """Logs the key before it signs anything, so that it stays published after a rotation.

        A key that is taken up again is logged again, which retires the one before it.
        """

        async def decide(events: list[Event]) -> list[Event]:
            key = self.signing.public
            if [one.key for one in _publications(events)[-1:]] == [key]:
                return []
            return [KeyPublished(stream=KEYS_STREAM, version=len(events) + 1, at=now, key=key)]

        # Reading first lets a process start while the database takes no commits.
        if await decide(await self.streams.logged(KEYS_STREAM)):
            await self.streams.change(KEYS_STREAM, decide)

    async def public(self) -> list[PublicKey]:
        """Every key ever used, oldest first."""
        logged = _publications(await self.streams.read(KEYS_STREAM))
        return [*dict.fromkeys([*(one.key for one in logged), self.signing.public])]

    async def key_set(self) -> dict[str, object]:
        """The JWK Set. A revoked key stays in it for its receipts, with the time of its leak."""
        keys = [msgspec.structs.asdict(key) for key in await self.public()]
        for key in keys:
            if since := self.sign_in.leaked_at(key["kid"]):
                key["revoked"] = {"revoked_at": int(since.timestamp()), "reason": "compromised"}
        return {"keys": keys}

    async def retired_at(self, kid: str) -> datetime | None:
        """When another key took this one's place, if one has."""
        if kid == self.signing.public.kid:
            return None
        logged = _publications(await self.streams.read(KEYS_STREAM))
        if not logged or logged[-1].key.kid == kid:
            return None
        return max((new.at for old, new in pairwise(logged) if old.key.kid == kid), default=None)


def _publications(events: list[Event]) -> list[KeyPublished]:
    return [event for event in events if isinstance(event, KeyPublished)]
