"""Opening a dispute, and ruling on one."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from uuid import uuid4

from fairtable_proofs.jws import RECEIPT_TYPE, Jws, by_thumbprint
from msgspec import UNSET, to_builtins

from domain.match.outline import Outline
from domain.record import Unreadable, Verdict, read_receipt
from domain.streams.disputes import (
    DisputeFiled,
    DisputeOpened,
    DisputeResolved,
    Docket,
    ResultVoided,
    disputes_stream,
    filing_stream,
    require_disputable,
)
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from domain.values.personal_text import PersonalText
from service.limits.inputs import checked_command_digest, checked_reason, command_id_reused
from service.matches.access import outside_her_groups, own_access
from service.matches.case_files import CaseFiles
from service.players.auth.caller import Caller
from service.players.keys import Keys
from service.players.texts import Texts
from service.settings.limits import Limits
from service.store.rows.text_rows import TextRow
from service.store.streams import Streams
from service.store.time import Now
from service.usecases.officials.reading_disputes import ReadingDisputes
from service.usecases.proof.auditing import Auditing
from service.views.disputes import DisputeView
from service.views.lookups import Lookups

_Decide = Callable[[Docket, PersonalText, str | None], Awaitable[Sequence[Event]]]
"""Gives a command's events, from the match's disputes so far, its reason and its digest."""


def _bad_receipt(problem: str) -> Refusal:
    message = f"`receipt` {problem}. Send an entry's `receipt`, or leave it out."
    return Refusal(Code.BAD_INPUT, message, field="receipt")


@dataclass(frozen=True)
class Disputing:
    cases: CaseFiles
    streams: Streams
    keys: Keys
    texts: Texts
    auditing: Auditing
    disputes: ReadingDisputes
    lookups: Lookups
    limits: Limits
    now: Now

    async def open(
        self,
        caller: Caller,
        *,
        match_id: str,
        version: int,
        reason: str,
        receipt: str | None,
        command_id: str | None,
    ) -> DisputeView:
        player = caller.require_player()
        words = checked_reason(reason, self.limits)
        match = await self.cases.match(match_id)
        if version > match.version:  # Redis may be behind the log.
            match = await self.cases.match(match_id, from_log=True)
        access = own_access(match.outline, caller)
        held = None if receipt is None else await self._genuine(receipt, match_id)

        async def decide(docket: Docket, text: PersonalText, digest: str | None) -> Sequence[Event]:
            seat = docket.require_may_open(match.outline, player)
            audit = await self.auditing.audit(match_id, reaches=match.version, receipt=held)
            require_disputable(version, match.outline, audit)
            dispute_id = str(uuid4())
            opened = DisputeOpened(
                stream=disputes_stream(match_id),
                version=docket.version + 1,
                dispute_id=dispute_id,
                match_id=match_id,
                at=self.now(),
                player=player,
                seat=seat,
                command_digest=digest,
                disputed_version=version,
                reason=text,
                audit=audit,
                receipt=held or UNSET,
            )
            filed = DisputeFiled(stream=filing_stream(dispute_id), version=1, match_id=match_id)
            return opened, filed

        docket = await self._settle(match_id, player, command_id, words, decide)
        event = docket.events[-1]
        if not isinstance(event, DisputeOpened) or event.disputed_version != version:
            raise command_id_reused()
        return DisputeView(self.lookups, docket.disputes[event.dispute_id], match, access)

    async def resolve(
        self,
        caller: Caller,
        *,
        dispute_id: str,
        verdict: Verdict,
        reason: str,
        command_id: str | None,
    ) -> DisputeView:
        referee = caller.require_player()
        words = checked_reason(reason, self.limits)
        match = await self.disputes.disputed_match(dispute_id)
        access = own_access(match.outline, caller)
        if not caller.referees(match.outline.group):
            raise outside_her_groups()

        async def decide(docket: Docket, text: PersonalText, digest: str | None) -> Sequence[Event]:
            docket.require_may_resolve(match.outline, referee, dispute_id)
            resolved = DisputeResolved(
                stream=disputes_stream(match.id),
                version=docket.version + 1,
                dispute_id=dispute_id,
                match_id=match.id,
                at=self.now(),
                referee=referee,
                command_digest=digest,
                verdict=verdict,
                reason=text,
            )
            return [resolved]

        docket = await self._settle(match.id, referee, command_id, words, decide)
        event = docket.events[-1]
        ruled = (event.dispute_id, event.verdict) if isinstance(event, DisputeResolved) else None
        if ruled != (dispute_id, verdict):
            raise command_id_reused()
        return DisputeView(self.lookups, docket.disputes[dispute_id], match, access)

    async def void(
        self, outline: Outline, referee: str, words: str, command_id: str | None
    ) -> None:
        """Voids a result.

        The caller must already be known as a referee of the match, or a service.
        """

        async def decide(docket: Docket, text: PersonalText, digest: str | None) -> Sequence[Event]:
            docket.require_may_void(outline)
            voided = ResultVoided(
                stream=disputes_stream(outline.id),
                version=docket.version + 1,
                match_id=outline.id,
                at=self.now(),
                referee=referee,
                command_digest=digest,
                reason=text,
            )
            return [voided]

        docket = await self._settle(outline.id, referee, command_id, words, decide)
        if not isinstance(docket.events[-1], ResultVoided):
            raise command_id_reused()

    async def _genuine(self, text: str, match_id: str) -> str:
        """The receipt, if this server signed it for this match. Nothing else may reach the log."""
        try:
            receipt = read_receipt(text)
        except Unreadable as error:
            raise _bad_receipt(f"can't be read: {error}") from None
        jws, keys = Jws.read(receipt.text), by_thumbprint(to_builtins(await self.keys.public()))
        if jws is None or jws.kid not in keys or not jws.is_signed_by(keys[jws.kid], RECEIPT_TYPE):
            raise _bad_receipt("is not as this server signed it")
        if receipt.claims.match_id != match_id:
            raise _bad_receipt("is for another match")
        return receipt.text

    async def _settle(
        self, match_id: str, player: str, command_id: str | None, words: str, decide: _Decide
    ) -> Docket:
        """Commits a command once, and gives the match's disputes as they were just after it."""
        digest, row = checked_command_digest(player, command_id), TextRow.salted(player, words)

        async def unless_repeated(events: list[Event]) -> Sequence[Event]:
            docket = Docket.of(match_id, events)
            first = docket.until_command(digest)
            if first is None:
                return await decide(docket, row.stand_in, digest)
            if await self.texts.words(first.events[-1].reason) != words:
                raise command_id_reused()
            return ()

        stream = disputes_stream(match_id)
        events = await self.streams.change(stream, unless_repeated, row, salvaging=True)
        docket = Docket.of(match_id, events)
        return docket.until_command(digest) or docket
