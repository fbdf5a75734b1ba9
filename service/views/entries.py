from datetime import datetime
from functools import cached_property
from typing import Annotated, Any, TypeVar, cast

from msgspec import UNSET
from msgspec.structs import replace

from domain.game.audience import SPECTATOR
from domain.game.vocabulary import Effect, Move, TextUse
from domain.match.aggregate import Match
from domain.match.commands import Actor, RefereeCommand
from domain.match.entry import Entry
from domain.match.visible import SeenEntry, is_public, see_entry
from domain.values import doc
from domain.values.personal_text import WITHHELD, PersonalText, replace_texts
from domain.values.shown import shown
from service.matches.access import Access
from service.matches.feeds import SharedParts
from service.matches.words import has_words
from service.views.later import Later
from service.views.lookups import Lookups
from service.views.players import PlayerView

T = TypeVar("T")


def withholds(access: Access, match: Match) -> bool:
    """Whether the match may hold words that are kept from a viewer with this access."""
    return bool(access.withheld) if access.reads_words else has_words(match.game)


def without_withheld(value: T, access: Access, match: Match) -> T:
    if not withholds(access, match):
        return value
    reads, withheld = access.reads_words, access.withheld
    return replace_texts(value, lambda text: text if reads and text not in withheld else WITHHELD)


class MoveView:
    """A move with its label. The move's own fields read through."""

    __slots__ = ("_match", "notation", "text_use", "underlying")

    def __init__(self, move: Move, match: Match, *, takes_words: bool = True) -> None:
        self.text_use = move.text_use if takes_words else TextUse.NONE
        self.underlying = move
        self.notation = move.notation
        self._match = match

    @property
    def label(self) -> str:
        return self.underlying.label(self._match.setup)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.underlying, name)


class EffectView:
    """An effect with its sentence. The effect's own fields read through."""

    __slots__ = ("_match", "rule", "underlying")

    def __init__(self, effect: Effect, match: Match) -> None:
        self.underlying = effect
        self.rule = effect.rule
        self._match = match

    @property
    def text(self) -> str:
        return self.underlying.describe(self._match.setup)

    @property
    def is_seen_by_all(self) -> bool:
        return self.underlying.audience().admits(SPECTATOR)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.underlying, name)


class EntryView:
    """One accepted command and all that it caused."""

    version: Annotated[int, doc("The entry's place in the match's log, from 1.")]
    at: Annotated[datetime, doc("When the server accepted the command.")]
    by: Annotated[Actor, doc("Who caused the entry.")]
    seat: Annotated[int | None, doc("The seat that acted, or that a bot or the clock acted for.")]
    referee: Annotated[PlayerView | None, doc("Who ruled, in an entry by REFEREE.")]
    hash: Annotated[str, doc("The entry's link in the match's hash chain.")]

    def __init__(
        self,
        lookups: Lookups,
        entry: Entry,
        signed: SeenEntry,
        match: Match,
        access: Access,
        referee: str | None = None,
        reason: PersonalText | None = None,
    ) -> None:
        self._lookups = lookups
        self._match = match
        self._entry = entry
        self._signed = signed
        self._seen = without_withheld(signed, access, match)
        self.version = self._seen.version
        self.at = self._seen.at
        self.by = self._seen.by
        self.seat = self._seen.seat
        self.hash = self._seen.hash
        self.referee = None if referee is None else PlayerView(lookups, referee)
        self._text = reason or self._seen.text

    @classmethod
    def of(
        cls, lookups: Lookups, entry: Entry, match: Match, access: Access, parts: SharedParts
    ) -> "EntryView":
        """Views an entry. `match` is at its version, or at any later one with the same seating."""
        is_whole = not withholds(access, match)
        if parts.public_entry is not None and is_whole:
            return cast(EntryView, parts.public_entry)
        signed = see_entry(entry, access.viewer(match.outline))
        command = entry.body.command
        if isinstance(command, RefereeCommand):
            reason = command.text if access.reads_words else None
            return cls(lookups, entry, signed, match, access, entry.body.player, reason)
        # No view shows the proof, and without it the mover can share the other seats' view.
        if signed.proof:
            signed = replace(signed, proof=UNSET)
        is_seen_by_all = is_public(entry)
        if is_whole and is_seen_by_all:
            view = parts.public_entry = cls(lookups, entry, signed, match, access)
        else:
            key = (signed, access.withheld, access.reads_words)
            known = cast(dict[object, EntryView], parts.entries)
            if key not in known:
                known[key] = cls(lookups, entry, signed, match, access)
            view = known[key]
        if is_seen_by_all and parts.receipt:
            view.receipt = parts.receipt
        return view

    @property
    @shown
    def move(self) -> MoveView | None:
        """Null if the entry is no move, or the caller may not see it."""
        move = self._seen.move
        return None if move is None else MoveView(move, self._match)

    @property
    @shown
    def effects(self) -> list[EffectView]:
        """What followed, in order, as far as the caller may see it."""
        return [EffectView(effect, self._match) for effect in self._seen.effects]

    @property
    @shown
    def public_effects(self) -> str | None:
        """In a signed match, the effects that a spectator may see, as canonical JSON. A client
        works out `publicDigest` from these very bytes. Null in other matches.
        """
        is_signed = self._match.outline.signing is not None
        return self._entry.public_effects.decode() if is_signed else None

    @cached_property
    @shown
    def receipt(self) -> str:
        """A compact JWS on the match id, the seed commitment, the entry's version, hash and time,
        and what the caller may see of it: its seat, its move, its entropy's digest and digests of
        its effects and of the public ones. Keep it: it proves what you were told.
        """
        return self._lookups.receipts.sign(self._match.outline, self._signed)

    @shown
    def text(self) -> Later[str | None] | None:
        """The player's own words, sent with the move, unless they are erased or hidden from the
        caller. In an entry by REFEREE it is the reason. Spectators get neither. Show it as text
        only.
        """
        return None if self._text is None else Later(self._lookups.texts.words, self._text)
