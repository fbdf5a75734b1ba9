"""All that is held on one player, as a JSON document. It holds no other player's words."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec
from eventsourcing.persistence import Notification

from domain.match.aggregate import DamagedLog
from domain.match.chain import match_stream
from domain.match.entry import read_outline_entry
from domain.match.outline import Outline
from domain.streams.disputes import Docket, disputes_stream
from domain.streams.notices import START
from projections.index import matches, notices, ratings, results
from projections.index.search import MatchFilter
from service.limits import costs
from service.limits.pacing import current_work, pause_if_due
from service.matches.loader import read_links
from service.players.held import Held
from service.store.changing import salvaged
from service.store.index import Index
from service.store.rows.text_rows import TextRows
from service.store.stream_ends import StreamEnds
from service.store.time import Now

_MATCHES_AT_ONCE = 10
_NOTICES_AT_ONCE = 200

_Json = dict[str, Any]


@dataclass(frozen=True)
class PlayerData:
    held: Held
    index: Index
    ends: StreamEnds
    text_rows: TextRows
    now: Now

    async def document(self, player: str) -> bytes:
        await self.index.wait()
        words = await self.text_rows.words_of(player)
        boards = await self.index.glance(ratings.of_player, player)
        return msgspec.json.encode(
            {
                "type": "fairtable-player-data",
                "exportedAt": self.now(),
                "account": await self.held.on(player),
                **await self.held.seating_of(player),
                "words": [{"digest": digest, "text": text} for digest, text in words.items()],
                "ratings": [
                    {"game": game, "group": group or None, "points": one.points}
                    | msgspec.to_builtins(one)
                    for (game, group), one in boards
                ],
                "notices": [notice async for notice in self._notices(player)],
                "matches": [match async for match in self._matches(player, words)],
            }
        )

    async def _notices(self, player: str) -> AsyncIterator[_Json]:
        after = START
        while found := (
            await self.index.glance(notices.of_player, player, after, _NOTICES_AT_ONCE)
        )[0]:
            after = found[-1].place
            for notice in found:
                yield {"kind": notice.kind, "at": notice.at, "matchId": notice.match_id}

    async def _match_ids(self, player: str) -> AsyncIterator[list[str]]:
        """The matches in which the player has a seat, and then those in which she once had one."""
        async for match_ids in self.index.match_ids(MatchFilter(player)):
            yield match_ids
        left = await self.index.glance(matches.left_by, player)
        for start in range(0, len(left), _MATCHES_AT_ONCE):
            yield left[start : start + _MATCHES_AT_ONCE]

    async def _matches(self, player: str, words: Mapping[str, str]) -> AsyncIterator[msgspec.Raw]:
        """The player's matches. Each is encoded as it is made, which bounds time and memory."""
        async for match_ids in self._match_ids(player):
            outlines = await self.index.glance(matches.summaries, match_ids)
            voided = await self.index.glance(results.voided_among, match_ids)
            stored = await self.ends.whole(
                stream(match_id)
                for match_id in outlines
                for stream in (match_stream, disputes_stream)
            )
            for outline in (outlines[match_id] for match_id in match_ids if match_id in outlines):
                seat = outline.seat_of(player)
                told = _facts(outline, seat) | {
                    "voided": outline.id in voided,
                    "commands": await _commands(stored[match_stream(outline.id)], player),
                    "disputes": _disputes(outline.id, stored[disputes_stream(outline.id)], seat),
                }
                plain = _with_words(msgspec.to_builtins(told), words)
                yield msgspec.Raw(msgspec.json.encode(plain))


def _facts(outline: Outline, seat: int | None) -> _Json:
    return {
        "matchId": outline.id,
        "game": outline.opened.game_id,
        "status": outline.status,
        "createdAt": outline.created_at,
        "endedAt": outline.at if outline.is_over else None,
        "group": outline.group,
        "reference": outline.reference,
        "seatCount": len(outline.seats),
        "seat": None
        if seat is None
        else {"index": seat, **msgspec.to_builtins(outline.seats[seat])},
        "standing": next((one for one in outline.standings if one.seat == seat), None),
    }


async def _commands(stored: Sequence[Notification], player: str) -> list[_Json]:
    """The player's own commands in a match, as far as they can be read."""
    found, her_id = [], player.encode()
    current_work().folding_points += costs.FOLDED_ENTRY.points * len(stored)
    for event in stored:
        version, state = event.originator_version, event.state
        await pause_if_due()
        with suppress(ValueError, DamagedLog):
            if her_id in state:
                body = read_outline_entry(next(read_links([state]))).body
                if body.player == player:
                    found.append({"version": version, "at": body.at, "command": body.command})
    return found


def _disputes(match_id: str, stored: Sequence[Notification], seat: int | None) -> list[_Json]:
    """The player's own disputes. A referee's reason is left out, since it may tell of others."""
    docket = Docket.of(match_id, salvaged(disputes_stream(match_id), stored))
    return [
        {
            "version": dispute.version,
            "at": dispute.opened_at,
            "reason": dispute.reason,
            "verdict": dispute.ruling.verdict if dispute.ruling else None,
        }
        for dispute in docket.disputes.values()
        if dispute.seat == seat
    ]


def _with_words(value: Any, words: Mapping[str, str]) -> Any:
    """Puts the player's own words beside each digest that stands for them."""
    if isinstance(value, list | tuple):
        return [_with_words(item, words) for item in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == {"digest"}:
        return value | {"text": words.get(value["digest"])}
    return {name: _with_words(item, words) for name, item in value.items()}
