"""The rows beside the log that players' and officials' decisions rest on, to save and put back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from service.store.rows.owned_rows import insert_unless_erased
from service.store.rows.sign_in_keys import KeyKind
from service.store.rows.text_rows import TextRow
from service.store.tables import Tables

_BLOCKS = """SELECT blocker, blocked, heir, number FROM main.blocks
    WHERE (blocker, blocked) > (?, ?) ORDER BY blocker, blocked LIMIT 1000"""
_ADD_BLOCK = """INSERT INTO main.blocks (blocker, blocked, heir, number) SELECT ?, ?, ?,
    (SELECT coalesce(max(number), 0) + 1 FROM main.blocks WHERE blocker = ?)"""
_OF_SAME_USER = "FROM main.blocks WHERE blocker = ? AND blocked <> ? AND heir = ?"
_ADD_TEXT = "INSERT INTO main.personal_texts SELECT ?, ?, ?, ?"
_ADD_KEY = "INSERT INTO main.sign_in_keys SELECT ?, ?, ?, ?"
_DELETE_KEY = "DELETE FROM main.sign_in_keys WHERE digest = ? OR (player_id = ? AND kind = ?)"


class KeyRow(NamedTuple):
    digest: str
    player_id: str
    kind: KeyKind
    readable: str


class BlockRow(NamedTuple):
    blocker: str
    blocked: str
    heir: str | None
    number: int


@dataclass(frozen=True)
class DecisionRows:
    tables: Tables

    async def blocks(self) -> list[BlockRow]:
        return [BlockRow(*row) async for row in self.tables.walk(_BLOCKS, "", "")]

    async def keys(self, player_ids: Sequence[str]) -> list[KeyRow]:
        select = "SELECT digest, player_id, kind, readable FROM main.sign_in_keys WHERE player_id"
        return [KeyRow(*row) for row in await self.tables.among(f"{select} IN", player_ids)]

    async def put_block(self, row: BlockRow, *, is_erased: bool) -> None:
        """A studio's user is blocked under one player only, which is the living one, if any."""
        if is_erased and await self.tables.run((f"SELECT 1 {_OF_SAME_USER}", row[:3])):
            return
        await self.tables.run_in_turn(
            row.blocker,
            (f"DELETE {_OF_SAME_USER}", row[:3]),
            insert_unless_erased(row.blocker, _ADD_BLOCK, [*row[:3], row.blocker]),
        )

    async def put_text(self, row: TextRow) -> None:
        await self.tables.run_in_turn(row.owner, insert_unless_erased(row.owner, _ADD_TEXT, row))

    async def put_key(self, row: KeyRow) -> None:
        """Replaces the player's key of that kind, and takes the key from whoever else has it."""
        values = [row.digest, row.player_id, row.kind.value, row.readable]
        await self.tables.run_in_turn(
            row.player_id,
            (_DELETE_KEY, values[:3]),
            insert_unless_erased(row.player_id, _ADD_KEY, values),
        )
