"""Cached first pages of the lists that the index keeps: leaderboards, and a player's matches.

The follower deletes a key when the log outdates it. A reader who misses leaves a token in the key,
asks the index, and stores the answer only if the token is still there. So no stale page is kept.
"""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from projections.index.changes import Change
from projections.index.players import hidden_until
from projections.lists.store import Command, ListStore
from projections.redis.scripts import Script

LEADERBOARDS_KEY = "first-page:leaderboards"
_SECONDS = 300
_TOKEN = ""

_STORE = Script("""
    local key = prefix .. args[1]
    if redis.call('HGET', key, '') == args[2] then redis.call('HSET', key, args[3], args[4]) end
""")


class Miss(NamedTuple):
    key: str
    name: str
    token: bytes
    position: int
    """The answer must come from an index that has reached this position."""


def matches_key(player: str) -> str:
    return f"first-page:matches-of:{player}"


def project(changes: Sequence[Change]) -> list[Command]:
    outdated = set()
    for change in changes:
        _, event, before, after, _ = change
        if before and after and before.seats is not after.seats:
            outdated |= {matches_key(player) for player in {*before.people} ^ {*after.people}}
        if change.finished or change.voided or hidden_until(event) is not None:
            outdated.add(LEADERBOARDS_KEY)
    return [("DEL", key) for key in outdated]


async def read(lists: ListStore, key: str, name: str) -> bytes | None:
    found: list[bytes | None] = await lists.read(("HGET", key, name))
    return found[0]


async def note_miss(lists: ListStore, key: str, name: str) -> Miss:
    progress, (*_, token) = await lists.run(
        ("HSETNX", key, _TOKEN, secrets.token_hex(8)),
        ("EXPIRE", key, _SECONDS),
        ("HGET", key, _TOKEN),
    )
    return Miss(key, name, token, max(progress.followed.position, progress.head.position))


async def store(lists: ListStore, miss: Miss, page: bytes) -> None:
    await lists.keyspace.run(_STORE, miss.key, miss.token, miss.name, page)
