"""Checks that whoever forfeited as erased or banned really was, which no record can show."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from domain.audit import Finding, Flaw
from domain.match.aggregate import blank_outline
from domain.match.chain import Link
from domain.match.commands import Forfeit, ForfeitReason
from domain.match.entry import read_outline_entry
from domain.streams.player import PlayerBanned, PlayerErased, player_stream
from domain.streams.topics import decode_event
from service.store.log import Log

_GROUNDS = {ForfeitReason.ERASED: PlayerErased, ForfeitReason.BANNED: PlayerBanned}


@dataclass(frozen=True)
class ForfeitGrounds:
    log: Log

    async def missing_in(self, sound: Sequence[Link]) -> AsyncIterator[Finding]:
        """Finds forfeits for an erasure or ban that the log lacks. The entries must be sound."""
        for version, player, forfeit in await asyncio.to_thread(list, _forfeits(sound)):
            if _GROUNDS[forfeit.reason] not in await self._kinds_of_event(player):
                yield Flaw.ILLEGAL_COMMAND.at(
                    version,
                    f"Entry {version} forfeits seat {forfeit.seat}, "
                    f"but the log does not say that its player was {forfeit.reason.lower()}.",
                )

    async def _kinds_of_event(self, player: str) -> set[type]:
        kinds: set[type] = set()
        for stored in await self.log.stored(player_stream(player)):
            with suppress(ValueError):  # `fairtable audit` reports a damaged event.
                kinds.add(type(decode_event(stored.state)))
        return kinds


def _forfeits(sound: Sequence[Link]) -> Iterator[tuple[int, str, Forfeit]]:
    outline = blank_outline(sound[0])
    for entry in map(read_outline_entry, sound):
        if isinstance(command := entry.body.command, Forfeit):
            yield entry.version, outline.seats[command.seat].player or "", command
        outline = outline.after(entry)
