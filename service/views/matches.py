from collections.abc import Hashable, Sequence
from typing import Any

from domain.game.vocabulary import Edition, Table
from domain.match.aggregate import Match
from domain.match.effects import Standing
from domain.match.visible import see_table
from service.app import App
from service.limits.inputs import Page, PageRequest
from service.matches.access import Sight
from service.matches.feeds import Moment, Parts
from service.matches.loader import rewound
from service.views.entries import EntryView, MoveView, without_withheld
from service.views.games import GameView
from service.views.players import SeatView, seat_views


class MatchView:
    """One version of a match, as one sight sees it."""

    def __init__(self, app: App, match: Match, sight: Sight, parts: Parts | None = None) -> None:
        outline, opened = match.outline, match.outline.opened
        self.app = app
        self.aggregate = match
        """Unfiltered: for use cases that add to this view, never for a transport."""
        self.sight = sight
        self._parts = parts or Parts()
        self.eyes = sight.eyes(outline)
        self.match_id = outline.id
        self.version = outline.version
        self.hash = outline.hash
        self.status = outline.status
        self.created_at = outline.created_at
        self.updated_at = outline.at
        self.host_seat = outline.host
        self.first_seat = outline.first_seat
        self.my_seat = None if sight.player is None else outline.seat_of(sight.player)
        self.standings: Sequence[Standing] = outline.standings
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
        return GameView(self.app, self.aggregate.game)

    @property
    def invite_code(self) -> str | None:
        return None if self.sight.player is None else self.app.secret.invite_code(self.match_id)

    @property
    def seats(self) -> list[SeatView]:
        return seat_views(self.app, self.aggregate)

    @property
    def waiting_for(self) -> list[int]:
        return [wait.seat for wait in self.aggregate.outline.waits]

    @property
    def scores(self) -> Sequence[int]:
        match = self.aggregate
        return () if match.state is None else match.game.scores(match.setup, match.state)

    @property
    def legal_moves(self) -> list[MoveView]:
        match, seat = self.aggregate, self.eyes.seat
        if seat is None or match.outline.seats[seat].resigned:
            return []
        moves = without_withheld(tuple(match.legal_moves(seat)), self.sight)
        return [MoveView(move, match.setup) for move in moves]

    @property
    def table(self) -> Table | None:
        table = without_withheld(see_table(self.aggregate, self.eyes), self.sight)
        # Compared, not hashed: a plug-in's table may hold a list.
        if table != self._parts.table:
            self._parts.table = table
        return self._parts.table

    async def entries(self, after: str | None, first: int) -> Page[EntryView]:
        request = PageRequest.checked(after, first, self.app.settings.limits)
        start = min(request.after or 0, self.version)
        until = min(start + request.size + 1, self.version)
        entries = await self.app.reader.entries(self.aggregate, start, until)
        # Seats change hands before the start, and an entry is told as it was at the time.
        started = self.aggregate.outline.started_version or self.version + 1
        early = []
        if entries and entries[0].version < started:
            early = await self.app.reader.steps_after(
                rewound(self.aggregate), min(until, started - 1)
            )
        views = []
        for entry in entries:
            match = early[entry.version - 1].match if entry.version < started else self.aggregate
            views.append((EntryView.of(self.app, entry, match, self.sight, Parts()), entry.version))
        return request.page(views)


class UpdateView:
    """An entry and the match just after it. `rendered` is for transports to share their output."""

    def __init__(self, app: App, moment: Moment, sight: Sight) -> None:
        self.entry = EntryView.of(app, moment.entry, moment.match, sight, moment.parts)
        self.match = MatchView(app, moment.match, sight, moment.parts)
        self.rendered: dict[Hashable, Any] = {}

    @classmethod
    def of(cls, app: App, moment: Moment, sight: Sight) -> "UpdateView":
        if sight not in moment.views:
            moment.views[sight] = cls(app, moment, sight)
        view: UpdateView = moment.views[sight]
        return view


class InvitationView:
    def __init__(self, app: App, match: Match, *, shows_players: bool) -> None:
        self.match_id = match.id
        self.status = match.outline.status
        self.game = GameView(app, match.game)
        self.seats = seat_views(app, match)
        if not shows_players:
            for seat in self.seats:
                seat.player = None
        self.seed_commitment = match.outline.opened.seed_commitment
