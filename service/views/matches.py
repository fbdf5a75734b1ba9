from collections.abc import Sequence
from datetime import datetime
from operator import attrgetter
from typing import Any

from msgspec import to_builtins

from domain.game.vocabulary import Edition, Table
from domain.match.aggregate import Match
from domain.match.commands import Bank, OnTimeout, Visibility
from domain.match.effects import Standing
from domain.match.outline import MatchStatus
from domain.match.visible import see_table
from service.matches.access import Access
from service.matches.feeds import Moment, SharedParts
from service.matches.words import without_writing
from service.views.entries import EntryView, MoveView, without_withheld
from service.views.games import GameView
from service.views.lookups import Lookups
from service.views.players import SeatView, seat_views
from service.views.sharing import SharedView


def _read(path: str) -> Any:
    """An attribute of the match. A view is made for each viewer of each move, so it copies none."""
    return property(attrgetter(f"aggregate.{path}"))


class MatchView:
    """One version of a match, as a caller with that access sees it."""

    match_id: str = _read("outline.id")
    version: int = _read("outline.version")
    hash: str = _read("outline.hash")
    status: MatchStatus = _read("outline.status")
    damaged: bool = _read("is_damaged")
    created_at: datetime = _read("outline.created_at")
    updated_at: datetime = _read("outline.at")
    host_seat: int = _read("outline.host")
    first_seat: int | None = _read("outline.first_seat")
    standings: Sequence[Standing] = _read("outline.standings")
    rated: bool = _read("outline.is_for_rating")
    arranged: bool = _read("outline.is_arranged")
    group: str | None = _read("outline.group")
    reference: str | None = _read("outline.reference")
    visibility: Visibility = _read("outline.opened.visibility")
    await_entropy: bool = _read("outline.opened.await_entropy")
    clock_seconds: int | None = _read("outline.opened.clock_seconds")
    bank: Bank | None = _read("outline.bank")
    on_timeout: OnTimeout = _read("outline.on_timeout")
    seed_commitment: str = _read("outline.opened.seed_commitment")
    rules_version: int = _read("outline.opened.rules_version")
    edition_hash: str = _read("outline.opened.edition_hash")
    rematch_of: str | None = _read("outline.opened.rematch_of")
    edition: Edition = _read("setup.edition")

    def __init__(
        self, lookups: Lookups, match: Match, access: Access, parts: SharedParts | None = None
    ) -> None:
        self._lookups = lookups
        self.aggregate = match
        """The match with all its secrets. It is for use cases, and never for a transport."""
        self.access = access
        self._parts = parts or SharedParts()
        self.viewer = access.viewer(match.outline)

    @property
    def game(self) -> GameView:
        return GameView(self._lookups, self.aggregate.game)

    @property
    def my_seat(self) -> int | None:
        return self.aggregate.outline.seat_of(self.access.player)

    @property
    def signed(self) -> bool:
        return self.aggregate.outline.signing is not None

    @property
    def public_digest(self) -> str | None:
        signing = self.aggregate.outline.signing
        return signing.public_digest if signing else None

    @property
    def options(self) -> object:
        return to_builtins(self.aggregate.setup.options)

    @property
    def invite_code(self) -> str | None:
        if self.access.player is None:
            return None
        return self._lookups.secret.invite_code(self.match_id, self.aggregate.outline.code_changes)

    @property
    def takes_words(self) -> bool:
        return self._lookups.words.are_taken(self.aggregate.outline)

    @property
    def seats(self) -> list[SeatView]:
        match, parts = self.aggregate, self._parts
        seats = parts.seats or seat_views(self._lookups, match, self.access)
        if not any(seat.invited for seat in match.outline.seats):
            parts.seats = seats
        return seats

    @property
    def waiting_for(self) -> list[int]:
        return [wait.seat for wait in self.aggregate.outline.waits]

    @property
    def scores(self) -> Sequence[int]:
        match = self.aggregate
        return () if match.state is None else match.game.scores(match.setup, match.state)

    @property
    def legal_moves(self) -> list[MoveView]:
        match, seat = self.aggregate, self.viewer.seat
        if seat is None or not match.outline.wait_of(seat) or match.outline.seats[seat].gave_up:
            return []
        moves, takes_words = match.legal_moves(seat), self.takes_words
        moves = tuple(moves if takes_words else without_writing(moves))
        shown = without_withheld(moves, self.access, match)
        return [MoveView(move, match, takes_words=takes_words) for move in shown]

    @property
    def optional_moves(self) -> list[MoveView]:
        match = self.aggregate
        moves = without_withheld(tuple(match.optional_moves(self.viewer.seat)), self.access, match)
        return [MoveView(move, match) for move in moves]

    @property
    def open_move_prompt(self) -> str | None:
        match, seat = self.aggregate, self.viewer.seat
        is_hers = seat is not None and not match.outline.seats[seat].gave_up
        return match.open_move_prompt(seat) if is_hers else None

    @property
    def table(self) -> Table | None:
        match, parts = self.aggregate, self._parts
        if parts.table is None or not match.game.table_is_public:
            table = see_table(match, self.viewer)
            if table != parts.table:  # Compared, not hashed: a plug-in's table may hold a list.
                parts.table = table
        return without_withheld(parts.table, self.access, match)


class UpdateView(SharedView):
    """An entry and the match just after it."""

    def __init__(self, lookups: Lookups, moment: Moment, access: Access) -> None:
        self.entry = EntryView.of(lookups, moment.entry, moment.match, access, moment.parts)
        self.match = MatchView(lookups, moment.match, access, moment.parts)
        self.renderings, self.audience = moment.renderings, access

    @classmethod
    def of(cls, lookups: Lookups, moment: Moment, access: Access) -> "UpdateView":
        view: UpdateView | None = moment.views.get(access)
        if view is None:
            view = moment.views[access] = cls(lookups, moment, access)
        return view


class InvitationView:
    def __init__(self, lookups: Lookups, match: Match, *, shows_players: bool) -> None:
        self.match_id = match.id
        self.status = match.outline.status
        self.game = GameView(lookups, match.game)
        self.options = to_builtins(match.setup.options)
        self.seats = seat_views(lookups, match, Access())
        if not shows_players:
            for seat in self.seats:
                seat.player = seat.invitee = None
        self.clock_seconds = match.outline.opened.clock_seconds
        self.bank = match.outline.bank
        self.on_timeout = match.outline.on_timeout
        self.rated = match.outline.is_for_rating
        self.signed = match.outline.signing is not None
        self.seed_commitment = match.outline.opened.seed_commitment
