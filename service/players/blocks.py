"""Who has blocked whom. Each question is one indexed query, so every replica answers alike."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from domain.values.errors import Code, Refusal
from projections.index.sql import marks
from service.store.rows.owned_rows import insert_unless_erased
from service.store.rows.sign_in_keys import KeyKind
from service.store.tables import Tables

MOST_BLOCKS = 1000


_EXTERNAL_KEY = f"""SELECT digest FROM main.sign_in_keys
    WHERE player_id = ? AND kind = '{KeyKind.EXTERNAL_ID.value}'"""
_INSERT = f"""INSERT INTO main.blocks (blocker, blocked, heir, number)
    SELECT ?, ?, ({_EXTERNAL_KEY}),
    (SELECT coalesce(max(number), 0) + 1 FROM main.blocks WHERE blocker = ?)"""
_PAGE = """SELECT blocked, number FROM main.blocks WHERE blocker = ? AND number < ?
    ORDER BY number DESC LIMIT ?"""


@dataclass(frozen=True)
class Blocks:
    tables: Tables

    async def add(self, blocker: str, blocked: str) -> None:
        others = "SELECT count(*) FROM main.blocks WHERE blocker = ? AND blocked <> ?"
        ((count,),) = await self.tables.run((others, [blocker, blocked]))
        if count >= MOST_BLOCKS:
            problem = f"You have blocked {MOST_BLOCKS} players, which is the most. Unblock one."
            raise Refusal(Code.TOO_LARGE, problem)
        insert = insert_unless_erased(blocker, _INSERT, [blocker, blocked, blocked, blocker])
        await self.tables.run_in_turn(blocker, insert)

    async def remove(self, blocker: str, blocked: str) -> None:
        delete = "DELETE FROM main.blocks WHERE blocker = ? AND blocked = ?"
        await self.tables.run((delete, [blocker, blocked]))

    async def made_by(
        self, blocker: str, before: int | None = None, most: int = 2 * MOST_BLOCKS
    ) -> list[tuple[str, int]]:
        """Those whom a player has blocked, the latest first, each with a cursor."""
        found = await self.tables.run((_PAGE, [blocker, 2**62 if before is None else before, most]))
        return [(blocked, number) for blocked, number in found]

    async def is_blocked(self, player_id: str, *, by: Sequence[str]) -> bool:
        return bool(await self.blockers(player_id, among=by))

    async def blockers(self, player_id: str, *, among: Sequence[str]) -> list[str]:
        """Those of a few players who have blocked this one."""
        select = "SELECT blocker FROM main.blocks WHERE blocked = ? AND blocker IN"
        return [blocker for (blocker,) in await self.tables.among(select, among, player_id)]

    async def among(self, player_ids: Collection[str]) -> set[frozenset[str]]:
        """Each pair of these players of whom either has blocked the other."""
        select, pool = "SELECT blocker, blocked FROM main.blocks WHERE blocker IN", set(player_ids)
        return {frozenset(row) for row in await self.tables.among(select, pool) if row[1] in pool}

    async def apart_from(self, player_ids: Sequence[str]) -> dict[str, set[str]]:
        """For each of these players with a block either way, the players at its other end."""
        select = f"""SELECT blocker, blocked FROM main.blocks WHERE blocker IN ({marks(player_ids)})
            UNION SELECT blocked, blocker FROM main.blocks WHERE blocked IN ({marks(player_ids)})"""
        apart: dict[str, set[str]] = {}
        for player, other in (
            await self.tables.run((select, [*player_ids] * 2)) if player_ids else ()
        ):
            apart.setdefault(player, set()).add(other)
        return apart

    async def delete_made_by(self, player_id: str) -> None:
        """Blocks of the player stay, so that an erasure sheds none."""
        delete = "DELETE FROM main.blocks WHERE blocker = ?"
        await self.tables.run_in_turn(player_id, (delete, [player_id]))

    async def pass_on(self, erased: str | None, to: str) -> None:
        """Moves the blocks of a user's erased player to the player that the user is now.

        For a studio's user, `erased` is None, and the digest of the external id finds them.
        """
        update = f"""UPDATE main.blocks SET blocked = ?
            WHERE (blocked = ? OR heir = ({_EXTERNAL_KEY})) AND blocker <> ?
            AND blocker NOT IN (SELECT blocker FROM main.blocks WHERE blocked = ?)"""
        await self.tables.run((update, [to, erased, to, to, to]))
