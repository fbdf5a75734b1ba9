"""Holds a match's log against what is kept beside it, which no record can show."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from domain.audit import Finding, Flaw
from domain.match.aggregate import DamagedLog, blank_outline
from domain.match.chain import Link
from domain.match.commands import WordedCommand
from domain.match.entry import read_outline_entry
from domain.match.outline import Outline
from domain.record import Unreadable, read_receipt
from domain.record.annexes import Restore
from domain.record.building import ended
from domain.streams.disputes import DisputeOpened, Docket, disputes_stream
from domain.streams.late_moves import late_moves_stream
from domain.streams.looks import looks_stream
from domain.streams.restores import RESTORES_STREAM, restores_of
from domain.values.events import Event
from projections.index import matches
from service.store.changing import is_lost, salvaged
from service.store.index import Index
from service.store.log import Log
from service.store.rows.text_rows import TextRows

_ANNEXES = {disputes_stream: "disputes", looks_stream: "looks", late_moves_stream: "late moves"}


class Witnesses(NamedTuple):
    """What else tells of a match. It is read before the log, so none of it can be newer."""

    indexed: Outline | None
    docket: Docket
    restores: Sequence[Event]
    damage: Sequence[Finding]

    @property
    def reached(self) -> int:
        """A version that the match is known to have had."""
        return self.indexed.version if self.indexed else 0


@dataclass(frozen=True)
class Corroboration:
    log: Log
    index: Index
    text_rows: TextRows

    async def witnesses(self, match_id: str) -> Witnesses:
        damage, events, indexed = [], [], None
        try:
            indexed = (await self.index.glance(matches.summaries, [match_id])).get(match_id)
        except ValueError:
            damage.append(Flaw.INDEX_DIFFERS.at(None, "The index's row for it can't be read."))
        for stream, what in _ANNEXES.items():
            events += (read := await self._salvaged(stream(match_id)))
            if any(map(is_lost, read)):
                message = f"One of the match's {what} is missing or can't be read."
                damage.append(Flaw.EVENT_DAMAGED.at(None, message))
        restores = await self._salvaged(RESTORES_STREAM)
        return Witnesses(indexed, Docket.of(match_id, events), restores, damage)

    async def findings(
        self, witnesses: Witnesses, links: Sequence[Link], receipt: str | None, *, is_sound: bool
    ) -> list[Finding]:
        """`receipt` is one that no dispute carries yet. `is_sound` is of the log by itself."""
        opened = (event for event in witnesses.docket.events if isinstance(event, DisputeOpened))
        receipts = filter(None, (receipt, *(event.receipt or None for event in opened)))
        restores = restores_of(links, witnesses.restores)
        findings = [*witnesses.damage, *_contradicted(receipts, links, restores)]
        if is_sound and witnesses.indexed:
            findings += _against_the_index(witnesses.indexed, links)
        texts = dict(_texts(witnesses.docket, links))
        for digest in await self.text_rows.altered_among([*texts]):
            message = f"The words of {texts[digest]} are not those that were written."
            findings.append(Flaw.TEXT_CHANGED.at(None, message))
        return [*dict.fromkeys(findings)]

    async def _salvaged(self, stream: str) -> list[Event]:
        return salvaged(stream, await self.log.stored(stream))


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


def _against_the_index(indexed: Outline, sound: Sequence[Link]) -> Iterator[Finding]:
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
