"""What finds a player at sign-in. It is kept apart from the log, so an erasure leaves no trace."""

from dataclasses import dataclass
from enum import StrEnum

from fairtable_proofs.values import sha256_hex

from domain.streams.server_secret import ServerSecret
from service.store.rows.owned_rows import erased_meanwhile, insert_unless_erased
from service.store.tables import Tables

_OWNER = "SELECT player_id FROM main.sign_in_keys WHERE digest = ?"
_MAKE_ROOM = (
    f"DELETE FROM main.sign_in_keys WHERE player_id = ? AND kind = ? AND NOT EXISTS ({_OWNER})"
)
_INSERT = "INSERT INTO main.sign_in_keys SELECT ?, ?, ?, ?"

_DELETE_SECRETS = "DELETE FROM main.sign_in_keys WHERE player_id = ? AND kind IN (?, ?)"


class KeyKind(StrEnum):
    EXTERNAL_ID = "external id"
    RECOVERY_SECRET = "recovery secret"
    NEXT_SECRET = "next secret"
    """A recovery secret while it is being logged. It has the same digest, so either finds it."""
    RESCUE_CODE = "rescue code"


@dataclass(frozen=True)
class SignInKeys:
    """The secrets and external ids that sign players in.

    Each player has one of each kind at most.
    """

    tables: Tables
    secret: ServerSecret

    async def owner(self, kind: KeyKind, key: str) -> str | None:
        rows = await self.tables.run((_OWNER, [self._digest(kind, key)]))
        return rows[0][0] if rows else None

    async def claim(self, kind: KeyKind, key: str, player_id: str) -> str:
        """Replaces a player's key of that kind, unless the new one is taken. Returns its owner."""
        digest = self._digest(kind, key)
        readable = key if kind is KeyKind.EXTERNAL_ID else ""
        rows = await self.tables.run_in_turn(
            player_id,
            (_MAKE_ROOM, [player_id, kind.value, digest]),
            insert_unless_erased(player_id, _INSERT, [digest, player_id, kind.value, readable]),
            (_OWNER, [digest]),
        )
        if not rows:
            raise erased_meanwhile()
        return str(rows[0][0])

    async def promote(self, secret: str, player_id: str) -> None:
        """Makes a secret the player's only one."""
        kind = KeyKind.RECOVERY_SECRET
        row = [self._digest(kind, secret), player_id, kind.value, ""]
        await self.tables.run_in_turn(
            player_id,
            (_DELETE_SECRETS, [player_id, kind.value, KeyKind.NEXT_SECRET.value]),
            insert_unless_erased(player_id, _INSERT, row),
        )

    def fingerprint(self, kind: KeyKind, key: str) -> str:
        """What the log may hold of a key."""
        return fingerprint_of_digest(self._digest(kind, key))

    async def fingerprint_of(self, player_id: str, kind: KeyKind) -> str | None:
        select = "SELECT digest FROM main.sign_in_keys WHERE player_id = ? AND kind = ?"
        rows = await self.tables.run((select, [player_id, kind.value]))
        return fingerprint_of_digest(rows[0][0]) if rows else None

    async def of(self, player_id: str) -> dict[KeyKind, str]:
        """A player's keys. A recovery secret is empty, since only its digest is kept."""
        select = "SELECT kind, readable FROM main.sign_in_keys WHERE player_id = ?"
        return {KeyKind(kind): key for kind, key in await self.tables.run((select, [player_id]))}

    async def delete_all_of(self, player_id: str) -> None:
        delete = "DELETE FROM main.sign_in_keys WHERE player_id = ?"
        await self.tables.run_in_turn(player_id, (delete, [player_id]))

    def _digest(self, kind: KeyKind, key: str) -> str:
        purpose = KeyKind.RECOVERY_SECRET if kind is KeyKind.NEXT_SECRET else kind
        return self.secret.digest(purpose, key)


def fingerprint_of_digest(digest: str) -> str:
    return sha256_hex(digest.encode())[:32]
