from collections.abc import Hashable, Sequence
from typing import Any

from msgspec import to_builtins

from domain.game.vocabulary import Edition, Table
from domain.match.aggregate import Match
from domain.match.effects import Standing
from domain.match.visible import see_table
from service.matches.access import Access
from service.matches.feeds import Moment, SharedParts
from service.views.entries import EntryView, MoveView, without_withheld
from service.views.games import GameView
from service.views.lookups import Lookups
from service.views.players import SeatView, seat_views


class MatchView:
    """One version of a match, as a caller with that access sees it."""

    def __init__(
        self, lookups: Lookups, match: Match, access: Access, parts: SharedParts | None = None
    ) -> None:
        outline, opened = match.outline, match.outline.opened
        self._lookups = lookups
        self.aggregate = match
        """The match with all its secrets. It is for use cases, and never for a transport."""
        self.access = access
        self._parts = parts or SharedParts()
        self.viewer = access.viewer(outline)
        self.match_id = outline.id
        self.version = outline.version
        self.hash = outline.hash
        self.status = outline.status
        self.damaged = match.is_damaged
        self.created_at = outline.created_at
        self.updated_at = outline.at
        self.host_seat = outline.host
        self.first_seat = outline.first_seat
        self.standings: Sequence[Standing] = outline.standings
        self.signed = outline.signing is not None
        self.arranged = outline.is_arranged
        self.group = outline.group
        self.reference = outline.reference
        self.visibility = opened.visibility
        self.await_entropy = opened.await_entropy
        self.clock_seconds = opened.clock_seconds
        self.seed_commitment = opened.seed_commitment
        self.rules_version = opened.rules_version
        self.edition_hash = opened.edition_hash
        self.rematch_of = opened.rematch_of
        self.edition: Edition = match.setup.edition

    @property
    def game(self) -> GameView:
        return GameView(self._lookups, self.aggregate.game)

    @property
    def my_seat(self) -> int | None:
        return self.aggregate.outline.seat_of(self.access.player)

    @property
    def rated(self) -> bool:
        return self.aggregate.outline.is_for_rating

    @property
    def public_digest(self) -> str | None:
        signing = self.aggregate.outline.signing
        return signing.public_digest if signing else None

    @property
    def options(self) -> object:
        return to_builtins(self.aggregate.setup.options)

    @property
    def invite_code(self) -> str | None:
        return (
            None if self.access.player is None else self._lookups.secret.invite_code(self.match_id)
        )

    @property
    def seats(self) -> list[SeatView]:
        return seat_views(self._lookups, self.aggregate)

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
        if seat is None or match.outline.seats[seat].gave_up:
            return []
        moves = without_withheld(tuple(match.legal_moves(seat)), self.access)
        return [MoveView(move, match) for move in moves]

    @property
    def table(self) -> Table | None:
        table = without_withheld(see_table(self.aggregate, self.viewer), self.access)
        # Compared, not hashed: a plug-in's table may hold a list.
        if table != self._parts.table:
            self._parts.table = table
        return self._parts.table


class UpdateView:
    """An entry and the match just after it. `rendered` is for transports to share their output."""

    def __init__(self, lookups: Lookups, moment: Moment, access: Access) -> None:
        self.entry = EntryView.of(lookups, moment.entry, moment.match, access, moment.parts)
        self.match = MatchView(lookups, moment.match, access, moment.parts)
        self.rendered: dict[Hashable, Any] = {}

    @classmethod
    def of(cls, lookups: Lookups, moment: Moment, access: Access) -> "UpdateView":
        if access not in moment.views:
            moment.views[access] = cls(lookups, moment, access)
        view: UpdateView = moment.views[access]
        return view


class InvitationView:
    def __init__(self, lookups: Lookups, match: Match, *, shows_players: bool) -> None:
        self.match_id = match.id
        self.status = match.outline.status
        self.game = GameView(lookups, match.game)
        self.options = to_builtins(match.setup.options)
        self.seats = seat_views(lookups, match)
        if not shows_players:
            for seat in self.seats:
                seat.player = seat.invitee = None
        self.clock_seconds = match.outline.opened.clock_seconds
        self.rated = match.outline.is_for_rating
        self.signed = match.outline.signing is not None
        self.seed_commitment = match.outline.opened.seed_commitment
