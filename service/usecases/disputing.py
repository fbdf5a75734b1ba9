"""Opening a dispute, and ruling on one."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from uuid import uuid4

from domain.match.entry import command_digest
from domain.record.annexes import Verdict
from domain.streams.disputes import (
    DisputeFiled,
    DisputeOpened,
    DisputeResolved,
    Docket,
    disputes_stream,
    filing_stream,
)
from domain.streams.topics import encode_event
from domain.values.errors import Code, Refusal
from domain.values.events import Event
from domain.values.personal_text import PersonalText
from service.app import App
from service.limits.inputs import checked_key, checked_words
from service.matches.access import own_sight
from service.players.auth.caller import Caller, Role
from service.store.log import Conflict
from service.store.text_rows import TextRow
from service.usecases.auditing import audit_stored
from service.usecases.evidence import logged_events
from service.usecases.reading_disputes import disputed_match
from service.views.disputes import DisputeView

_Decide = Callable[[Docket, PersonalText, str | None], Awaitable[Sequence[Event]]]
"""From the docket, the reason and the command's digest to its event, and any that go with it."""


async def open_dispute(
    app: App, caller: Caller, *, match_id: str, version: int, reason: str, command_id: str | None
) -> DisputeView:
    player = caller.require_player()
    words = _checked_reason(app, reason)
    match = await app.reader.latest(match_id)
    if version > match.version:  # Redis may only be behind.
        match = await app.reader.from_log(match_id) or match
    sight = own_sight(match.outline, caller)

    async def decide(docket: Docket, text: PersonalText, digest: str | None) -> Sequence[Event]:
        seat = docket.require_may_open(match.outline, player, version)
        audit = await audit_stored(app, match_id, reaches=match.version)
        opened = DisputeOpened(
            stream=disputes_stream(match_id),
            version=len(docket.events) + 1,
            dispute_id=str(uuid4()),
            match_id=match_id,
            at=app.now(),
            player=player,
            seat=seat,
            command_digest=digest,
            disputed_version=version,
            reason=text,
            audit=audit,
        )
        filed = DisputeFiled(stream=filing_stream(opened.dispute_id), version=1, match_id=match_id)
        return opened, filed

    docket = await _settle(app, match_id, player, command_id, words, decide)
    event = docket.events[-1]
    if not isinstance(event, DisputeOpened) or event.disputed_version != version:
        raise _reused()
    return DisputeView(app, docket.disputes[event.dispute_id], match, sight)


async def resolve_dispute(
    app: App,
    caller: Caller,
    *,
    dispute_id: str,
    verdict: Verdict,
    reason: str,
    command_id: str | None,
) -> DisputeView:
    referee = caller.require_role(Role.REFEREE)
    words = _checked_reason(app, reason)
    match = await disputed_match(app, dispute_id)

    async def decide(docket: Docket, text: PersonalText, digest: str | None) -> Sequence[Event]:
        docket.require_may_resolve(match.outline, referee, dispute_id)
        resolved = DisputeResolved(
            stream=disputes_stream(match.id),
            version=len(docket.events) + 1,
            dispute_id=dispute_id,
            match_id=match.id,
            at=app.now(),
            referee=referee,
            command_digest=digest,
            verdict=verdict,
            reason=text,
        )
        return [resolved]

    docket = await _settle(app, match.id, referee, command_id, words, decide)
    event = docket.events[-1]
    is_ruling = isinstance(event, DisputeResolved) and event.verdict is verdict
    if not is_ruling or event.dispute_id != dispute_id:
        raise _reused()
    return DisputeView(app, docket.disputes[dispute_id], match, own_sight(match.outline, caller))


async def _settle(
    app: App, match_id: str, player: str, command_id: str | None, words: str, decide: _Decide
) -> Docket:
    """The docket up to the event of this command, whether that is new or was accepted before."""
    digest = None
    if command_id is not None:
        digest = command_digest(player, checked_key("commandId", command_id))
    stream = disputes_stream(match_id)
    while True:
        docket = Docket.of(match_id, await logged_events(app, stream))
        if first := docket.until_command(digest):
            if await app.texts.words(first.events[-1].reason) != words:
                raise _reused()
            # Whoever committed it may have died before projecting it.
            await app.streams.extend(stream, 1, [*map(encode_event, docket.events)])
            return first
        row = TextRow.salted(player, words)
        events = await decide(docket, row.stand_in, digest)
        await app.texts.table.insert(row)
        with suppress(Conflict):
            for committed in await app.log.append(events):
                await app.streams.project(committed)
            return Docket.of(match_id, [*docket.events, *events])
        await app.texts.table.delete(row.digest)


def _checked_reason(app: App, reason: str) -> str:
    words = checked_words("reason", reason, app.settings.limits)
    if words is None:
        raise Refusal(Code.BAD_INPUT, "`reason` is blank. Say why, for the players and referees.")
    return words


def _reused() -> Refusal:
    return Refusal(
        Code.COMMAND_ID_REUSED,
        "You used this commandId for another command. Give each command an id of its own.",
    )
