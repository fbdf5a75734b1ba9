"""Holds a match's log against what is kept beside it, which no record can show."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from fairtable_proofs.record.trust import annex_findings

from domain.audit import Finding, Flaw
from domain.match.aggregate import DamagedLog, blank_outline
from domain.match.chain import Link
from domain.match.commands import Forfeit, ForfeitReason, WordedCommand
from domain.match.entry import read_outline_entry
from domain.match.outline import Outline
from domain.record import Unreadable, read_receipt
from domain.record.annexes import Restore
from domain.record.building import ended
from domain.streams.disputes import DisputeOpened, Docket
from domain.streams.player import PlayerBanned, PlayerErased, player_stream
from service.matches.archive import Evidence
from service.store.changing import salvaged
from service.store.log import Log
from service.store.rows.text_rows import TextRows

_GROUNDS = {ForfeitReason.ERASED: PlayerErased, ForfeitReason.BANNED: PlayerBanned}


@dataclass(frozen=True)
class Corroboration:
    log: Log
    text_rows: TextRows

    async def findings(self, evidence: Evidence, receipt: str | None) -> list[Finding]:
        """What holds whether or not the entries are sound. No dispute carries `receipt` yet."""
        docket, links = evidence.docket, evidence.links
        opened = (event for event in docket.events if isinstance(event, DisputeOpened))
        receipts = filter(None, (receipt, *(event.receipt or None for event in opened)))
        findings = annex_findings(evidence.damaged_annexes)
        findings += _contradicted(receipts, links, evidence.restores)
        texts = dict(_texts(docket, links))
        for digest in await self.text_rows.altered_among([*texts]):
            message = f"The words of {texts[digest]} are not those that were written."
            findings.append(Flaw.TEXT_CHANGED.at(None, message))
        return findings

    async def groundless_forfeits(self, sound: Sequence[Link]) -> AsyncIterator[Finding]:
        """Finds forfeits for an erasure or a ban that the log lacks."""
        for version, player, forfeit in await asyncio.to_thread(list, _forfeits(sound)):
            stream = player_stream(player)
            events = salvaged(stream, await self.log.stored(stream))
            if _GROUNDS[forfeit.reason] not in map(type, events):
                yield Flaw.ILLEGAL_COMMAND.at(
                    version,
                    f"Entry {version} forfeits seat {forfeit.seat}, "
                    f"but the log does not say that its player was {forfeit.reason.lower()}.",
                )


def _forfeits(sound: Sequence[Link]) -> Iterator[tuple[int, str, Forfeit]]:
    outline = blank_outline(sound[0])
    for entry in map(read_outline_entry, sound):
        if isinstance(command := entry.body.command, Forfeit):
            yield entry.version, outline.seats[command.seat].player or "", command
        outline = outline.after(entry)


def _contradicted(
    receipts: Iterable[str], links: Sequence[Link], restores: Sequence[Restore]
) -> Iterator[Finding]:
    hashes = {link.version: link.hash for link in links}
    for receipt in receipts:
        with suppress(Unreadable):
            told = read_receipt(receipt).claims
            was_lost = any(r.at > told.at and (r.version or 0) < told.version for r in restores)
            if hashes.get(told.version) != told.hash and not was_lost:
                has = "another entry there" if told.version in hashes else "no such entry"
                message = (
                    f"A player holds a receipt for entry {told.version}, and the log has {has}."
                )
                yield Flaw.RECEIPT_CONTRADICTED.at(told.version, message)


def against_the_index(indexed: Outline, sound: Sequence[Link]) -> Iterator[Finding]:
    version = indexed.version
    if not 0 < version <= len(sound) or sound[version - 1].hash != indexed.hash:
        message = f"Entry {version} is not the one that the index was made from."
        yield Flaw.INDEX_DIFFERS.at(version, message)
    elif ended(blank_outline(sound[0]), sound[version - 1]).standings != indexed.standings:
        yield Flaw.INDEX_DIFFERS.at(None, "The index holds another result than the log.")


def _texts(docket: Docket, links: Sequence[Link]) -> Iterator[tuple[str, str]]:
    """The digest of all that people wrote in the match or about it, and what each belongs to."""
    for event in docket.events:
        yield event.reason.digest, "a dispute" if isinstance(event, DisputeOpened) else "a ruling"
    for link in (link for link in links if b'"digest"' in bytes(link.body)):
        with suppress(ValueError, DamagedLog, RecursionError):
            command = read_outline_entry(link).body.command
            if isinstance(command, WordedCommand) and command.text:
                yield command.text.digest, "an entry"
