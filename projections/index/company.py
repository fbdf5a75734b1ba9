"""Who has sat with whom, and in which groups."""

from collections.abc import Sequence

from projections.index.sql import Execute


def has_met(execute: Execute, player: str, other: str) -> bool:
    """Whether a player has sat in a match with the other, or was invited by the other."""
    return bool(
        execute(
            """SELECT 1 FROM main.index_seats one JOIN main.index_seats two USING (match_id)
            WHERE one.player = ? AND two.player = ?
            UNION ALL SELECT 1 FROM main.index_invitations WHERE invitee = ? AND host = ?
            LIMIT 1""",
            [player, other] * 2,
        )
    )


def has_sat_in(execute: Execute, player: str, groups: Sequence[str]) -> bool:
    """Whether the player has a seat in a match of any of the groups."""
    return bool(
        execute(
            f"""SELECT 1 FROM main.index_seats JOIN main.index_matches USING (match_id)
            WHERE player = ? AND group_name || '' IN ({", ".join("?" * len(groups))}) LIMIT 1""",
            [player, *groups],
        )
    )
