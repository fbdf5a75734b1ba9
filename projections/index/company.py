"""Who has sat with whom, and in which groups."""

from collections.abc import Sequence

from projections.index.sql import Execute, marks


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
            WHERE player = ? AND group_name || '' IN ({marks(groups)}) LIMIT 1""",
            [player, *groups],
        )
    )


def have_played(execute: Execute, player: str, other: str) -> bool:
    """Whether the two have been in a match together that is running or was finished."""
    return bool(
        execute(
            """SELECT 1 FROM main.index_seats hers JOIN main.index_seats others USING (match_id)
            WHERE hers.player = ? AND hers.status IN ('PLAYING', 'FINISHED') AND others.player = ?
            LIMIT 1""",
            [player, other],
        )
    )
