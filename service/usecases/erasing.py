"""Erasing a player. The log notes it first, so the follower can finish what a crash cut off."""

import logging
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from domain.match.commands import LeaveMatch
from domain.match.outline import MatchStatus
from domain.streams.player import PlayerErased, player_stream
from domain.streams.topics import encode_event
from domain.values.errors import Refusal
from domain.values.events import Event
from domain.values.personal_text import PersonalText
from projections.lists import player_matches
from projections.redis.keyspace import RedisAway
from service.app import App
from service.limits.inputs import checked_id, not_found
from service.matches.writer import Order
from service.players.auth.caller import Caller, Role
from service.store.heads import stream_heads
from service.usecases.evidence import logged_events

_MATCHES_THAT_MAY_WAIT = 100

logger = logging.getLogger(__name__)


class Erasure(NamedTuple):
    player_id: str
    erased_at: datetime


async def delete_me(app: App, caller: Caller) -> Erasure:
    return await erase(app, caller.require_player())


async def erase_player(app: App, caller: Caller, player_id: str) -> Erasure:
    caller.require_role(Role.ADMIN)
    return await erase(app, player_id)


async def erase(app: App, player_id: str) -> Erasure:
    """For the operator. Safe to repeat."""
    first, *_ = await _note_erasure(app, checked_id("player", player_id))
    # This line outlives a lost database, after whose restore the erasure must be repeated.
    logger.info("Erased player %s.", player_id)
    with suppress(RedisAway):  # The follower clears Redis when it is back.
        await finish_erasure(app, first)
    return Erasure(player_id, first.at)


async def finish_erasure(app: App, event: PlayerErased) -> None:
    """Removes her words. Raises `RedisAway` if only their copies are left."""
    player_id = event.player_id
    noted = await _note_erasure(app, player_id)
    await app.texts.table.delete_all_of(player_id)
    await app.texts.copies.erase([text.digest for note in noted for text in note.texts])
    await app.keyspace.sweep()


async def free_waiting_seats(app: App, player_id: str) -> None:
    """Or her tables would wait for her in the lobby. One that is missed is abandoned in time."""
    for match_id in await player_matches.latest_ids(app.lists, player_id, _MATCHES_THAT_MAY_WAIT):
        with suppress(Refusal):
            if (await app.reader.latest(match_id)).outline.status is MatchStatus.WAITING:
                await app.writer.submit(Order(match_id, LeaveMatch(), player_id))


async def erasures(app: App) -> AsyncIterator[Erasure]:
    """Every one that the log holds, in the order of ids."""
    async for head in stream_heads(app.database, player_stream("")):
        if head.version > 1 and (noted := _erasures_in(await logged_events(app, head.stream))):
            yield Erasure(head.id, noted[0].at)


async def _note_erasure(app: App, player_id: str) -> list[PlayerErased]:
    """Ends her tokens, and names in the log every text of hers that it does not name yet."""
    stream = player_stream(player_id)

    async def decide(events: list[Event]) -> Event | None:
        if not events:
            raise not_found("player")
        noted = _erasures_in(events)
        named = {text.digest for note in noted for text in note.texts}
        unnamed = await app.texts.table.digests_of(player_id) - named
        if noted and not unnamed:
            return None
        texts = tuple(map(PersonalText, sorted(unnamed)))
        return PlayerErased(stream=stream, version=len(events) + 1, at=app.now(), texts=texts)

    events = await app.streams.change(stream, decide)
    # Whoever committed it may have died before projecting it.
    await app.streams.extend(stream, 1, [*map(encode_event, events)])
    return _erasures_in(events)


def _erasures_in(events: list[Event]) -> list[PlayerErased]:
    return [event for event in events if isinstance(event, PlayerErased)]
