"""Which notices each event gives."""

from collections.abc import Collection, Iterator
from typing import Any, cast

from domain.match.chain import Link
from domain.match.effects import PlayerForfeited, SeatDeclined, SeatFreed, SeatsAwaited
from domain.match.entry import Entry, read_outline_entry
from domain.match.outline import MatchStatus, Outline
from domain.streams import player as players
from domain.streams.disputes import DisputeOpened, DisputeResolved, ResultVoided, voided_match
from domain.streams.looks import RefereeLooked
from domain.streams.notices import Notice, NoticeKind, Source
from domain.values.events import Event

_ABOUT_A_PLAYER: dict[type[Event], NoticeKind] = {
    players.TokenIssued: NoticeKind.TOKEN_ISSUED,
    players.RescueOffered: NoticeKind.TOKEN_ISSUED,
    players.SecretSet: NoticeKind.SECRET_REPLACED,
    players.AccountLinked: NoticeKind.ACCOUNT_LINKED,
    players.PlayerExported: NoticeKind.PLAYER_EXPORTED,
    players.PlayerBanned: NoticeKind.PLAYER_BANNED,
    players.PlayerUnbanned: NoticeKind.PLAYER_UNBANNED,
    players.PlayerErased: NoticeKind.PLAYER_ERASED,
}

Official = DisputeOpened | DisputeResolved | ResultVoided | RefereeLooked
"""The events that are about a match, and are no entry of it."""


def entry_notices(position: int, link: Link, before: Outline, after: Outline) -> Iterator[Notice]:
    """An entry's notices, except for TURN_BEGAN."""
    source, body = Source(position, link, after.at, after), read_outline_entry(link).body
    is_waiting = after.status is MatchStatus.WAITING
    expected = before.people_expected
    offered = [one for one in after.people_expected if one not in (*expected, body.player)]
    if offered and is_waiting:
        yield source.notice(NoticeKind.SEAT_OFFERED, offered)
    if any(isinstance(effect, SeatDeclined) for effect in body.effects):
        yield source.notice(NoticeKind.SEAT_DECLINED, before.people)
    forfeited = [
        after.seats[effect.seat].player or ""
        for effect in body.effects
        if isinstance(effect, PlayerForfeited)
    ]
    removed = [one for one in after.removed[len(before.removed) :] if one in expected]
    if any(isinstance(effect, SeatFreed) and effect.withdraws for effect in body.effects):
        removed = [one for one in expected if one not in after.people_expected]
    if len(after.seats) < len(before.seats):
        removed = [one for one in expected if one not in after.people]
    if removed or forfeited:
        yield source.notice(NoticeKind.SEAT_LOST, [*removed, *forfeited])
    if before.started_version != after.started_version:
        yield source.notice(NoticeKind.MATCH_STARTED, _in_seat_order(after))
    if after.status is MatchStatus.FINISHED and not before.is_over:
        seated = _in_seat_order(after)
        yield source.notice(NoticeKind.MATCH_FINISHED, seated, standings=after.standings)
    if after.status is MatchStatus.ABANDONED and not before.is_over:
        yield source.notice(NoticeKind.MATCH_ABANDONED, _in_seat_order(before))


def turn_notice(
    position: int, entry: Entry, match: Outline, gave_up: Collection[int]
) -> Notice | None:
    """Names the people to whom the entry put a new decision.

    `match` may be from any time since the start. `gave_up` has the seats that had by this entry.
    """
    awaited = [effect for effect in entry.body.effects if isinstance(effect, SeatsAwaited)]
    has_clock = match.decision_seconds is not None
    called = [
        seat.player
        for wait in (awaited[-1].waits if awaited else ())
        if wait.since == entry.version and wait.seat not in gave_up
        # With a clock, only a seat that a bot plays has no deadline.
        if wait.deadline or not has_clock
        if (seat := match.seats[wait.seat]).player and not seat.is_bot
    ]
    source = Source(position, entry.link, entry.body.at, match)
    return source.notice(NoticeKind.TURN_BEGAN, called) if called else None


def match_of(event: Official) -> str:
    return event.stream.partition(":")[2]


def official_notices(position: int, event: Official, match: Outline) -> Iterator[Notice]:
    """The notices of a dispute, ruling or look. `match` may be from any later time."""
    source, people = Source(position, event, event.at, match), match.people
    dispute_id = getattr(event, "dispute_id", None)
    if isinstance(event, DisputeOpened):
        yield source.notice(NoticeKind.DISPUTE_OPENED, people, dispute_id=dispute_id)
    if isinstance(event, DisputeResolved):
        yield source.notice(NoticeKind.DISPUTE_RULED, people, dispute_id=dispute_id)
    if voided_match(event):
        yield source.notice(NoticeKind.RESULT_VOIDED, people, dispute_id=dispute_id)
    started = match.started_version
    # Before the start there are no secrets to see.
    if isinstance(event, RefereeLooked) and started and event.match_version >= started:
        yield source.notice(NoticeKind.REFEREE_LOOKED, people)


def player_notice(position: int, event: Event) -> Notice | None:
    kind = _ABOUT_A_PLAYER.get(type(event))
    if kind is None:
        return None
    if isinstance(event, players.SecretSet) and event.origin is players.SecretOrigin.FIRST:
        kind = NoticeKind.SECRET_SET
    return Source(position, event, cast(Any, event).at).notice(kind, [players.player_of(event)])


def _in_seat_order(match: Outline) -> list[str]:
    """The players of all seats, bots too, so that after the start a seat's number is its index."""
    return [one for seat in match.seats if (one := seat.player or seat.reserved_for)]
