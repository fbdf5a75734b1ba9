"""Adding to the tables that an erasure empties. Each of their rows has an owner."""

from collections.abc import Sequence

from domain.streams.player import PlayerErased, player_stream
from domain.streams.topics import topic_of
from domain.values.errors import Code, Refusal
from service.store.tables import Statement

_NOT_ERASED = "NOT EXISTS (SELECT 1 FROM main.stored_events WHERE originator_id = ? AND topic = ?)"


def erased_meanwhile() -> Refusal:
    return Refusal(Code.UNAUTHENTICATED, "You were erased. Sign in again.")


def insert_unless_erased(owner: str, insert: str, values: Sequence[object]) -> Statement:
    """Completes an `INSERT ... SELECT` so that it adds nothing if its owner has been erased."""
    erasure = (player_stream(owner), topic_of(PlayerErased))
    return f"{insert} WHERE {_NOT_ERASED} ON CONFLICT DO NOTHING", (*values, *erasure)
