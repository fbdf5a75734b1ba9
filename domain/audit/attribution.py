"""Who answers for each entry of a sound match: a player, by her signature, or only the server."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TypeGuard

from fairtable_proofs.keys import SHARES_IN_A_CHAIN
from msgspec import UNSET

from domain.audit.outcome import Audit
from domain.game.vocabulary import Effect
from domain.match import effects as fx
from domain.match.commands import Actor, ForfeitReason
from domain.match.outline import MatchStatus, Outline
from domain.match.signed.effects import ShareAdded, ShareSkipped
from domain.match.visible import SeenEntry
from domain.values import Value

_NOTHING_SIGNED = (
    "The match is not signed: every move is only the server's word, and whoever had the seed could "
    "foresee every draw."
)


class SeatAccount(Value, frozen=True):
    """One seat's moves and its resignation, by version."""

    seat: int
    public_key: str | None
    signed: tuple[int, ...]
    servers_word: tuple[int, ...]
    vouches_up_to: int
    """The last version that one of the seat's signatures covers, or 0."""
    two_outcomes: tuple[int, ...]
    """Where a bot or the clock moved in the place of a share that would have counted."""


class Attribution(NamedTuple):
    seats: tuple[SeatAccount, ...]
    sentences: tuple[str, ...]


def proven_by(audit: Audit) -> tuple[str, ...]:
    """What a sound audit proves. For an unsigned match, the audit itself holds no sentences."""
    if audit.proves is not UNSET:
        return audit.proves
    return (_NOTHING_SIGNED,) if audit.ok else ()


def attribute(
    outline: Outline, entries: Sequence[SeenEntry], shown: Collection[int] | None = None
) -> Attribution:
    """Says who answers for each move.

    `shown` are the seats whose signatures `entries` hold, if those are not all.
    """
    if outline.signing is None:
        return Attribution((), (_NOTHING_SIGNED, *_of_forfeits_and_abandonment(outline, entries)))
    accounts: list[SeatAccount] = []
    sentences: list[str] = []
    for seat in range(len(outline.seats)):
        own = [entry for entry in entries if entry.seat == seat]
        account = _account(outline, seat, own)
        if shown is None or seat in shown:
            accounts.append(account)
            sentences += _of_signatures(account, own)
            sentences += _of_servers_word(account, own)
        sentences += _of_timeouts(account)
    sentences += _of_forfeits_and_abandonment(outline, entries)
    sentences += _of_ended_shares(outline, entries)
    sentences += _of_the_opening(outline)
    return Attribution(tuple(accounts), tuple(sentences))


def _account(outline: Outline, seat: int, own: Sequence[SeenEntry]) -> SeatAccount:
    signer = outline.signer(seat)
    deeds = [entry for entry in own if entry.move is not None or _resigns(entry)]
    return SeatAccount(
        seat=seat,
        public_key=signer.public_key if signer else None,
        signed=tuple(entry.version for entry in deeds if entry.proof),
        servers_word=tuple(entry.version for entry in deeds if not entry.proof),
        vouches_up_to=max((entry.proof.seen_version for entry in own if entry.proof), default=0),
        two_outcomes=tuple(entry.version for entry in own if _skips_own_counting_share(entry)),
    )


def _resigns(entry: SeenEntry) -> bool:
    return any(isinstance(effect, fx.PlayerResigned) for effect in entry.effects)


def _skips_own_counting_share(entry: SeenEntry) -> bool:
    return any(
        isinstance(effect, ShareSkipped) and effect.seat == entry.seat and effect.share_would_count
        for effect in entry.effects
    )


def _of_signatures(account: SeatAccount, own: Sequence[SeenEntry]) -> Iterator[str]:
    if not account.vouches_up_to:
        return
    signed = [entry for entry in own if entry.proof]
    moves = [entry.version for entry in signed if entry.move is not None]
    parts = [f"her moves in {_entries(moves)}"] if moves else []
    parts += [f"her resignation in entry {entry.version}" for entry in signed if _resigns(entry)]
    what = " and ".join(parts) or "no move"
    yield (
        f"Seat {account.seat}, with the key {account.public_key}, signed {what}. "
        f"Her signatures fix the history up to entry {account.vouches_up_to}."
    )


def _of_servers_word(account: SeatAccount, own: Sequence[SeenEntry]) -> Iterator[str]:
    unsigned = [entry for entry in own if not entry.proof]
    whose = {
        Actor.PLAYER: "its player's unsigned moves",
        Actor.CLOCK: "the clock's moves",
        Actor.BOT: "a bot's moves",
    }
    parts = [
        f"{moves} in {_entries(versions)}"
        for actor, moves in whose.items()
        if (versions := [e.version for e in unsigned if e.by is actor and e.move is not None])
    ]
    parts += [f"her resignation in entry {entry.version}" for entry in unsigned if _resigns(entry)]
    if parts:
        yield f"Only the server's word, for seat {account.seat}: {'; '.join(parts)}."


def _of_timeouts(account: SeatAccount) -> Iterator[str]:
    if versions := account.two_outcomes:
        yield (
            f"Seat {account.seat} timed out or was away in {_entries(versions)}. Each time, anyone "
            "who had the seed and her share could choose between two outcomes."
        )


def _of_forfeits_and_abandonment(outline: Outline, entries: Sequence[SeenEntry]) -> Iterator[str]:
    for entry in entries:
        for effect in entry.effects:
            if isinstance(effect, fx.PlayerForfeited):
                cause = " on time" if effect.forfeit_reason is ForfeitReason.TIME else ""
                forfeit = f"seat {effect.seat}'s forfeit{cause} in entry {entry.version}"
                yield f"Only the server's word: {forfeit}."
    last = entries[-1]
    was_cut_short = outline.status is MatchStatus.ABANDONED and outline.started_version is not None
    if was_cut_short and not any(map(_gives_up, last.effects)):
        yield f"Only the server's word: the abandonment in entry {last.version}."


def _of_ended_shares(outline: Outline, entries: Sequence[SeenEntry]) -> Iterator[str]:
    """Says where a signer's shares ended: with the chain, or on giving up before the end."""
    for entry in entries:
        goes_on = entry.version < outline.version or not outline.is_over
        for effect in entry.effects:
            if isinstance(effect, ShareAdded | ShareSkipped):
                ending = "ran out" if effect.share_number == SHARES_IN_A_CHAIN else None
            elif _gives_up(effect) and goes_on and outline.signer(effect.seat):
                ending = "ended when she gave up"
            else:
                continue
            if ending:
                yield (
                    f"Seat {effect.seat}'s shares {ending} in entry {entry.version}, and hid no "
                    "later draw from the operator."
                )


def _gives_up(effect: Effect) -> TypeGuard[fx.PlayerResigned | fx.PlayerForfeited]:
    return isinstance(effect, fx.PlayerResigned | fx.PlayerForfeited)


def _of_the_opening(outline: Outline) -> Iterator[str]:
    signing = outline.signing
    if signing is None or signing.frozen_version is None:
        return
    if not signing.signers:
        yield "No seat signed, so whoever had the seed could foresee every draw."
    elif outline.is_over and outline.started_version is None:
        silent = [str(seat) for seat, signer in signing.signers.items() if not signer.shares_used]
        yield (
            f"The match was abandoned without the opening share of seat {' and seat '.join(silent)}"
            ". Anyone who had the seed and every share could know how it would have started."
        )


def _entries(versions: Iterable[int]) -> str:
    """Names versions in words, such as "entries 4, 7-9, 12"."""
    listed = list(versions)
    spans = []
    for _, run in groupby(enumerate(listed), lambda pair: pair[1] - pair[0]):
        first, *rest = (version for _, version in run)
        spans.append(f"{first}-{rest[-1]}" if rest else str(first))
    return f"{'entries' if listed[1:] else 'entry'} {', '.join(spans)}"
