from datetime import datetime

import strawberry
from strawberry.scalars import JSON

from domain.match.commands import OnTimeout, Visibility
from domain.match.outline import MatchStatus
from service.api.fields import field
from service.api.types.entries import Entry
from service.api.types.games import Game
from service.api.types.players import Seat
from service.api.types.shared import Move, Standing, Table
from service.api.types.timing import BANK, ON_TIMEOUT, Bank


@strawberry.type(
    description="One version of a match, as one viewer sees it. It has no `id`, so that a "
    "normalizing cache such as Apollo's never merges an old version into the live table."
)
class Match:
    match_id: strawberry.ID = field("The match's id.")
    game: Game = field("The game that is played.")
    status: MatchStatus = field("Where the match is in its life.")
    damaged: bool = field(
        "Whether the log goes on with an entry that can't be read. The match is then shown as it "
        "was before that entry, and is set aside until the operator has mended it."
    )
    version: int = field("The number of entries in the match's log.")
    hash: str = field("The hash of the entry at this version: `afterHash` for `matchUpdates`.")
    visibility: Visibility = field("Who may find, join and watch the match.")
    rated: bool = field("Whether its result counts for ratings. Never with a bot from `addBot`.")
    takes_words: bool = field(
        "Whether its players may write words with a move. By default they may only in a private "
        "match that an invite code or a service filled. Elsewhere, `legalMoves` asks for none."
    )
    signed: bool = field("Whether its players may sign, and its draws follow from their shares.")
    public_digest: str | None = field(
        "In a signed match, the running digest of all public effects up to this version. A "
        "signature covers it, with `version` and `hash`. Check it against the entries."
    )
    created_at: datetime = field("The time of entry 1.")
    updated_at: datetime = field("The time of the entry at this version.")
    invite_code: str | None = field(
        "Lets others join. Shown to the match's players only. In a private match, it changes when "
        "the host removes a person."
    )
    await_entropy: bool = field("Whether the start waits for every person's entropy.")
    clock_seconds: int | None = field("The time for each decision; null without a clock.")
    bank: Bank | None = field(BANK)
    on_timeout: OnTimeout = field(ON_TIMEOUT)
    options: JSON | None = field("Every option's value; null if the game has none.")
    rematch_of: strawberry.ID | None = field("The match that this one repeats, if any.")
    arranged: bool = field("Whether a service or the server chose the players.")
    group: str | None = field("The club, season or tournament that it was arranged for, if any.")
    reference: str | None = field("The id that the service which arranged it gave it, if any.")
    seats: list[Seat] = field("Every seat, in order.")
    host_seat: int = field("The host's seat. An arranged match has no host, and this is 0.")
    first_seat: int | None = field("The seat that the host named to start; null if it is drawn.")
    my_seat: int | None = field("The caller's seat; null if she has none.")
    waiting_for: list[int] = field("The seats that may move now: several in a simultaneous phase.")
    legal_moves: list[Move] = field(
        "The caller's moves, or with `asSeat` that seat's; empty when she is not awaited."
    )
    optional_moves: list[Move] = field("What the caller may play although she isn't awaited.")
    open_move_prompt: str | None = field(
        "If the rules take moves beyond `legalMoves` from her now, what to type, in words."
    )
    table: Table | None = field("What the caller may see of the game; null before the start.")
    scores: list[int] = field("Each seat's score so far; empty before the start.")
    standings: list[Standing] = field("The result, best place first. Empty until it is finished.")
    edition_hash: str = field("The SHA-256 of the edition's canonical JSON.")
    rules_version: int = field("The version of the game's rules that decides this match.")
    seed_commitment: str = field("The hash of the secret seed, fixed when the match is created.")


FROM_THE_STATE = frozenset({"legalMoves", "optionalMoves", "openMovePrompt", "table", "scores"})
"""The plain fields of `Match` that a summary can't give."""


@strawberry.type(description="A new entry, and the match as it then stood.")
class MatchUpdate:
    entry: Entry = field("The entry, as the caller may see it.")
    match: Match = field("The match just after that entry.")


@strawberry.type(description="What someone holding an invite code may know before she joins.")
class Invitation:
    match_id: strawberry.ID = field("The match's id.")
    game: Game = field("The game that is played.")
    status: MatchStatus = field("Only a WAITING match can be joined.")
    options: JSON | None = field("Every option's value; null if the game has none.")
    seats: list[Seat] = field(
        "Every seat, in order. Once the match has stopped WAITING, `player` is null unless the "
        "caller may see the match."
    )
    clock_seconds: int | None = field("The time for each decision; null without a clock.")
    bank: Bank | None = field(BANK)
    on_timeout: OnTimeout = field(ON_TIMEOUT)
    rated: bool = field("Whether its result counts for ratings.")
    signed: bool = field("Whether she can join it with `signs`.")
    seed_commitment: str = field("Note it before you choose your entropy.")
