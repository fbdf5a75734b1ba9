import time
from collections.abc import Hashable, Sequence
from datetime import datetime
from functools import cached_property
from operator import attrgetter
from typing import Annotated, Any

from msgspec import to_builtins

from domain.game.vocabulary import Edition, Table
from domain.match.aggregate import Match
from domain.match.commands import Bank, OnTimeout, Visibility
from domain.match.effects import Standing
from domain.match.outline import MatchStatus
from domain.match.visible import see_table
from domain.values import doc
from domain.values.shown import Id, Json, shown
from service.matches.access import Access
from service.matches.feeds import Moment, SharedParts
from service.matches.words import without_writing
from service.views.entries import EntryView, MoveView, without_withheld
from service.views.games import GameView
from service.views.lookups import Lookups
from service.views.players import SeatView, seat_views
from service.views.sharing import SharedView

FROM_THE_STATE = frozenset({"legalMoves", "optionalMoves", "openMovePrompt", "table", "scores"})
"""The plain fields of `Match` that a summary can't give."""

_ALIKE = """matchId version hash status damaged createdAt updatedAt hostSeat firstSeat standings
    rated arranged group reference visibility awaitEntropy clockSeconds bank onTimeout
    seedCommitment rulesVersion editionHash rematchOf game edition signed publicDigest options
    takesWords seats waitingFor scores seed voided"""
ALIKE_FOR_ALL = frozenset(_ALIKE.split())
"""The fields of `Match` that are the same in all views with the same `common`."""
ALIKE_FOR_ONLOOKERS = ALIKE_FOR_ALL | FROM_THE_STATE
"""The same, for the viewers of a public move and table who have no move to choose."""


def _read(path: str, description: str) -> Any:
    """A field that is read off the match. Each viewer of each move has a view, so none copies."""
    return property(attrgetter(f"aggregate.{path}"), doc=description)


class MatchView:
    """One version of a match, as one viewer sees it. It has no `id`, so that a normalizing cache
    such as Apollo's never merges an old version into the live table.
    """

    match_id: Id = _read("outline.id", "The match's id.")
    version: int = _read("outline.version", "The number of entries in the match's log.")
    hash: str = _read(
        "outline.hash", "The hash of the entry at this version: `afterHash` for `matchUpdates`."
    )
    status: MatchStatus = _read("outline.status", "Where the match is in its life.")
    damaged: bool = _read(
        "is_damaged",
        "Whether the log goes on with an entry that can't be read. The match is then shown as it "
        "was before that entry, and is set aside until the operator has mended it.",
    )
    created_at: datetime = _read("outline.created_at", "The time of entry 1.")
    updated_at: datetime = _read("outline.at", "The time of the entry at this version.")
    host_seat: int = _read(
        "outline.host", "The host's seat. An arranged match has no host, and this is 0."
    )
    first_seat: int | None = _read(
        "outline.first_seat", "The seat that the host named to start; null if it is drawn."
    )
    standings: Sequence[Standing] = _read(
        "outline.standings", "The result, best place first. Empty until it is finished."
    )
    rated: bool = _read(
        "outline.is_for_rating",
        "Whether its result counts for ratings. Never with a bot from `addBot`.",
    )
    arranged: bool = _read(
        "outline.is_arranged", "Whether a service or the server chose the players."
    )
    group: str | None = _read(
        "outline.group", "The club, season or tournament that it was arranged for, if any."
    )
    reference: str | None = _read(
        "outline.reference", "The id that the service which arranged it gave it, if any."
    )
    visibility: Visibility = _read(
        "outline.opened.visibility", "Who may find, join and watch the match."
    )
    await_entropy: bool = _read(
        "outline.opened.await_entropy", "Whether the start waits for every person's entropy."
    )
    clock_seconds: int | None = _read(
        "outline.opened.clock_seconds", "The time for each decision; null without a clock."
    )
    bank: Bank | None = _read(
        "outline.bank", "Each seat's time for the whole match; null without a bank."
    )
    on_timeout: OnTimeout = _read(
        "outline.on_timeout", "What happens when a player's time runs out."
    )
    seed_commitment: str = _read(
        "outline.opened.seed_commitment",
        "The hash of the secret seed, fixed when the match is created.",
    )
    rules_version: int = _read(
        "outline.opened.rules_version", "The version of the game's rules that decides this match."
    )
    edition_hash: str = _read(
        "outline.opened.edition_hash", "The SHA-256 of the edition's canonical JSON."
    )
    rematch_of: Id | None = _read(
        "outline.opened.rematch_of", "The match that this one repeats, if any."
    )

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
    def common(self) -> object:
        """Not every viewer may learn an invitee's name, so then this view has nothing in common."""
        match, outline = self.aggregate, self.aggregate.outline
        has_invitee = outline.started_version is None and any(s.invited for s in outline.seats)
        return self if has_invitee else match

    @property
    def held_seed(self) -> str:
        """Empty but in the update that ends the match. Show it only if the log has that ending."""
        return self._parts.seed

    @property
    def has_just_committed(self) -> bool:
        return time.monotonic() < self._parts.confirmed_until

    @property
    def edition(self) -> Edition:
        edition: Edition = self.aggregate.setup.edition
        return edition

    @property
    @shown
    def game(self) -> GameView:
        """The game that is played."""
        game: GameView = self._parts.game or GameView(self._lookups, self.aggregate.game)
        self._parts.game = game
        return game

    @property
    @shown
    def my_seat(self) -> int | None:
        """The caller's seat; null if she has none."""
        return self.aggregate.outline.seat_of(self.access.player)

    @property
    @shown
    def signed(self) -> bool:
        """Whether its players may sign, and its draws follow from their shares."""
        return self.aggregate.outline.signing is not None

    @property
    @shown
    def public_digest(self) -> str | None:
        """In a signed match, the running digest of all public effects up to this version. A
        signature covers it, with `version` and `hash`. Check it against the entries.
        """
        signing = self.aggregate.outline.signing
        return signing.public_digest if signing else None

    @property
    @shown
    def options(self) -> Json:
        """Every option's value; null if the game has none."""
        return to_builtins(self.aggregate.setup.options)

    @property
    @shown
    def invite_code(self) -> str | None:
        """Lets others join. Shown to the match's players only. In a private match, it changes when
        the host removes a person.
        """
        if self.access.player is None:
            return None
        return self._lookups.secret.invite_code(self.match_id, self.aggregate.outline.code_changes)

    @property
    @shown
    def takes_words(self) -> bool:
        """Whether its players may write words with a move. By default they may only in a private
        match that an invite code or a service filled. Elsewhere, `legalMoves` asks for none.
        """
        return self._lookups.words.are_taken(self.aggregate.outline)

    @property
    @shown
    def seats(self) -> list[SeatView]:
        """Every seat, in order."""
        parts, players = self._parts, self._lookups.players
        earlier = parts.seats if players.is_unchanged_since(parts.player_changes) else ()
        seats = seat_views(self._lookups, self.aggregate, self.access, earlier)
        parts.seats, parts.player_changes = seats, players.changes
        return seats

    @property
    @shown
    def waiting_for(self) -> list[int]:
        """The seats that may move now: several in a simultaneous phase."""
        return [wait.seat for wait in self.aggregate.outline.waits]

    @property
    @shown
    def scores(self) -> Sequence[int]:
        """Each seat's score so far; empty before the start."""
        match = self.aggregate
        return () if match.state is None else match.game.scores(match.setup, match.state)

    @property
    @shown
    def legal_moves(self) -> list[MoveView]:
        """The caller's moves, or with `asSeat` that seat's; empty when she is not awaited."""
        match, seat = self.aggregate, self.viewer.seat
        if seat is None or not match.outline.wait_of(seat) or match.outline.seats[seat].gave_up:
            return []
        moves, takes_words = match.legal_moves(seat), self.takes_words
        moves = tuple(moves if takes_words else without_writing(moves))
        shown = without_withheld(moves, self.access, match)
        return [MoveView(move, match, takes_words=takes_words) for move in shown]

    @property
    @shown
    def optional_moves(self) -> list[MoveView]:
        """What the caller may play although she isn't awaited."""
        match, access = self.aggregate, self.access
        moves = match.optional_moves(self.viewer.seat)
        return [MoveView(without_withheld(move, access, match), match) for move in moves]

    @property
    @shown
    def open_move_prompt(self) -> str | None:
        """If the rules take moves beyond `legalMoves` from her now, what to type, in words."""
        match, seat = self.aggregate, self.viewer.seat
        is_hers = seat is not None and not match.outline.seats[seat].gave_up
        return match.open_move_prompt(seat) if is_hers else None

    @property
    @shown
    def table(self) -> Table | None:
        """What the caller may see of the game; null before the start."""
        match, parts = self.aggregate, self._parts
        if parts.table is None or not match.game.table_is_public:
            table = see_table(match, self.viewer)
            if table != parts.table:  # Compared, not hashed: a plug-in's table may hold a list.
                parts.table = table
        return without_withheld(parts.table, self.access, match)


class UpdateView(SharedView):
    """A new entry, and the match as it then stood."""

    api_name = "MatchUpdate"
    entry: Annotated[EntryView, doc("The entry, as the caller may see it.")]
    audience: Access

    def __init__(self, lookups: Lookups, moment: Moment, access: Access) -> None:
        self._lookups, self._match, self._parts = lookups, moment.match, moment.parts
        self.entry = EntryView.of(lookups, moment.entry, moment.match, access, moment.parts)
        self.renderings, self.audience = moment.renderings, access

    @property
    @shown
    def match(self) -> MatchView:
        """The match just after that entry."""
        return MatchView(self._lookups, self._match, self.audience, self._parts)

    @cached_property
    def crowd(self) -> Hashable:
        return "onlookers" if self._only_looks_on() else self.audience

    def _only_looks_on(self) -> bool:
        """Whether the move and the table are public, and the viewer has no move to choose."""
        match, outline = self._match, self._match.outline
        if self.entry is not self._parts.public_entry or not match.game.table_is_public:
            return False
        seat = self.audience.viewer(outline).seat
        return bool(outline.waits) and not outline.wait_of(seat) and not match.optional_moves(seat)

    @classmethod
    def of(cls, lookups: Lookups, moment: Moment, access: Access) -> "UpdateView":
        view: UpdateView | None = moment.views.get(access)
        if view is None:
            view = moment.views[access] = cls(lookups, moment, access)
        return view


class InvitationView:
    """What someone holding an invite code may know before she joins."""

    match_id: Annotated[Id, doc("The match's id.")]
    game: Annotated[GameView, doc("The game that is played.")]
    status: Annotated[MatchStatus, doc("Only a WAITING match can be joined.")]
    options: Annotated[Json, doc("Every option's value; null if the game has none.")]
    seats: Annotated[
        Sequence[SeatView],
        doc(
            "Every seat, in order. Once the match has stopped WAITING, `player` is null unless "
            "the caller may see the match."
        ),
    ]
    clock_seconds: Annotated[int | None, doc("The time for each decision; null without a clock.")]
    bank: Annotated[Bank | None, doc("Each seat's time for the whole match; null without a bank.")]
    on_timeout: Annotated[OnTimeout, doc("What happens when a player's time runs out.")]
    rated: Annotated[bool, doc("Whether its result counts for ratings.")]
    signed: Annotated[bool, doc("Whether she can join it with `signs`.")]
    seed_commitment: Annotated[str, doc("Note it before you choose your entropy.")]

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
