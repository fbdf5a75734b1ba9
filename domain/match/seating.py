"""Before the start: opening a match, taking and leaving seats, and adding entropy."""

from msgspec import UNSET, UnsetType

from domain.game.interface import AnyGame
from domain.match import commands as cmd
from domain.match import effects as fx
from domain.match.draft import Draft
from domain.match.outline import MatchStatus
from domain.match.playing import start
from domain.match.signed.opening import declare_signed, expect_signer, freeze_if_ready
from domain.match.terms import declare_terms
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason

SHORTEST_CLOCK = 1
LONGEST_CLOCK = 14 * 24 * 60 * 60
# Joining and leaving could otherwise grow a log, and the entropy in every draw, without end.
MOST_ENTRIES_BEFORE_THE_START = 300


def require_seats_and_clock(game: AnyGame, seats: int, clock: int | None) -> None:
    if not game.min_seats <= seats <= game.max_seats:
        raise Refusal(
            Code.BAD_INPUT,
            f"{game.name} takes {game.min_seats} to {game.max_seats} seats, not {seats}.",
            reason=Reason.OUT_OF_RANGE,
            field="seats",
        )
    if clock is not None and not SHORTEST_CLOCK <= clock <= LONGEST_CLOCK:
        raise Refusal(
            Code.BAD_INPUT,
            f"Give `clockSeconds` from {SHORTEST_CLOCK} to {LONGEST_CLOCK} (14 days), or none.",
            reason=Reason.OUT_OF_RANGE,
            field="clockSeconds",
        )


def opening(
    game: AnyGame, edition_hash: str, commitment: str, command: cmd.CreateMatch
) -> fx.MatchOpened:
    require_seats_and_clock(game, command.seats, command.clock_seconds)
    return fx.MatchOpened(
        game_id=game.id,
        rules_version=game.rules_version,
        edition_hash=edition_hash,
        seat_count=command.seats,
        visibility=command.visibility,
        await_entropy=command.await_entropy,
        clock_seconds=command.clock_seconds,
        seed_commitment=commitment,
        rematch_of=command.rematch.of if command.rematch else None,
    )


def open_with_terms(draft: Draft, command: cmd.CreateMatch) -> None:
    if draft.outline.version:
        raise Refusal(Code.WRONG_STATUS, "This match exists already. Join it instead.")
    draft.emit(draft.outline.opened)
    declare_terms(draft, command.options)
    if command.rated is False:
        draft.emit(fx.RatingWaived())
    if command.signed:
        declare_signed(draft)


def create(draft: Draft, command: cmd.CreateMatch) -> None:
    open_with_terms(draft, command)
    for seat, companion in enumerate(command.rematch.company if command.rematch else ()):
        if companion.is_gone:
            continue
        if companion.player is None:
            draft.emit(fx.SeatTaken(seat, bot_id(seat), companion.character, is_bot=True))
        else:
            draft.emit(fx.SeatReserved(seat, companion.player, companion.character))
    host = _sit_down(draft, command.character)
    draft.emit(fx.HostNamed(host))
    if command.signed and not command.host_unsigned:
        expect_signer(draft, host)
    if command.first_seat is not None:
        draft.emit(fx.FirstSeatNamed(draft.existing_seat(command.first_seat)))
    start_if_ready(draft)


def join(draft: Draft, command: cmd.JoinMatch) -> None:
    if draft.seat is not None:
        raise Refusal(
            Code.BAD_INPUT,
            f"You have seat {draft.seat} in this match already. Open it to play.",
            reason=Reason.ALREADY_SEATED,
        )
    if draft.outline.is_over:
        draft.require_status(MatchStatus.WAITING, "join")
    if draft.request.player in draft.outline.removed:
        raise Refusal(
            Code.FORBIDDEN,
            "The host removed you from this match. Join another.",
            reason=Reason.REMOVED_BY_HOST,
        )
    seat = _sit_down(draft, command.character, command.seat)
    if command.signs:
        expect_signer(draft, seat)
    if command.entropy_digest is not None:
        draft.emit(fx.EntropyAdded(seat, command.entropy_digest))
    start_if_ready(draft)


def add_entropy(draft: Draft, command: cmd.AddEntropy) -> None:
    seat = draft.require_seat()
    draft.require_status(MatchStatus.WAITING, "add entropy")
    if draft.outline.seats[seat].added_entropy:
        raise Refusal(
            Code.WRONG_STATUS,
            "You have added your entropy already. Wait for the start.",
            reason=Reason.ALREADY_CONTRIBUTED,
        )
    draft.emit(fx.EntropyAdded(seat, command.entropy_digest))
    start_if_ready(draft)


def add_bot(draft: Draft, command: cmd.AddBot) -> None:
    outline = draft.outline
    if draft.seat == outline.host and not outline.is_over and not outline.is_arranged:
        free_seat(draft)  # A full match has started too, but being full is the cause.
    require_host(draft, "add a bot")
    seat = free_seat(draft, command.seat)
    draft.emit(fx.SeatTaken(seat, bot_id(seat), free_character(draft, None), is_bot=True))
    start_if_ready(draft)


def leave(draft: Draft, command: cmd.LeaveMatch) -> None:
    seat = draft.require_seat()
    if draft.outline.status is MatchStatus.PLAYING:
        raise Refusal(
            Code.WRONG_STATUS,
            "This match has already started. Resign instead.",
            reason=Reason.ALREADY_STARTED,
        )
    draft.require_status(MatchStatus.WAITING, "leave")
    draft.emit(fx.SeatFreed(seat, by_host=False))
    if command.clears_first_seat:
        _clear_first_seat_if(draft, seat)
    people = [index for index, other in enumerate(draft.outline.seats) if other.is_person]
    if draft.outline.is_arranged:  # Nobody else may take her place.
        draft.emit(fx.MatchAbandoned(cmd.AbandonReason.NEVER_FILLED))
    elif not people:
        draft.emit(fx.MatchAbandoned(cmd.AbandonReason.EVERYONE_LEFT))
    elif seat == draft.outline.host:
        draft.emit(fx.HostNamed(people[0]))


def decline_seat(draft: Draft, command: cmd.DeclineSeat) -> None:
    seat = draft.outline.seat_kept_for(draft.request.player)
    if seat is None:
        raise Refusal(
            Code.FORBIDDEN, "No seat in this match is kept for you.", reason=Reason.NOT_SEATED
        )
    draft.require_status(MatchStatus.WAITING, "decline a seat")
    draft.seat = seat
    draft.emit(fx.SeatDeclined(seat))
    _clear_first_seat_if(draft, seat)


def cancel(draft: Draft, command: cmd.CancelMatch) -> None:
    require_host(draft, "cancel the match")
    draft.emit(fx.MatchAbandoned(cmd.AbandonReason.CANCELLED))


def remove_player(draft: Draft, command: cmd.RemovePlayer) -> None:
    require_host(draft, "remove a player")
    seat = draft.outline.seats[draft.existing_seat(command.seat)]
    if command.seat == draft.seat:
        raise Refusal(
            Code.BAD_INPUT,
            "That seat is your own. Leave or cancel the match instead.",
            field="seat",
        )
    if seat.player is None and seat.reserved_for is None:
        raise Refusal(
            Code.BAD_INPUT, f"Seat {command.seat} is free already. Name a taken seat.", field="seat"
        )
    draft.emit(fx.SeatFreed(command.seat, by_host=True))
    if command.clears_first_seat:
        _clear_first_seat_if(draft, command.seat)


def name_first_seat(draft: Draft, command: cmd.NameFirstSeat) -> None:
    require_host(draft, "name the first seat")
    _require_short_log(draft)
    draft.emit(fx.FirstSeatNamed(draft.existing_seat(command.seat)))


def clear_first_seat(draft: Draft, command: cmd.ClearFirstSeat) -> None:
    require_host(draft, "have the first seat drawn")
    if draft.outline.first_seat is None:
        raise Refusal(Code.BAD_INPUT, "No seat is named to go first, so it will be drawn already.")
    draft.emit(fx.FirstSeatCleared())


def _clear_first_seat_if(draft: Draft, freed: int) -> None:
    """Going first was granted to a player, and not to whoever takes her seat next."""
    if draft.outline.first_seat == freed:
        draft.emit(fx.FirstSeatCleared())


def require_host(draft: Draft, action: str) -> None:
    if draft.outline.is_arranged:
        raise Refusal(
            Code.FORBIDDEN,
            f"This match was arranged, so it has no host to {action}.",
            reason=Reason.NOT_HOST,
        )
    if draft.seat != draft.outline.host:
        raise Refusal(
            Code.FORBIDDEN, f"Only the host may {action}. Ask her to.", reason=Reason.NOT_HOST
        )
    draft.require_status(MatchStatus.WAITING, action)


def _require_short_log(draft: Draft) -> None:
    if draft.outline.version >= MOST_ENTRIES_BEFORE_THE_START:
        raise Refusal(Code.TOO_LARGE, "This match has changed too often. Create another.")


def _sit_down(
    draft: Draft, wanted_character: str | None, wanted_seat: int | UnsetType = UNSET
) -> int:
    player = draft.request.player
    if player is None:
        raise Refusal(Code.FORBIDDEN, "Only a player can take a seat.")
    reservations = [seat.reserved_for for seat in draft.outline.seats]
    if player in reservations:
        seat = reservations.index(player)
        character = draft.outline.seats[seat].character
        if draft.outline.seats[seat].invited:
            character = free_character(draft, wanted_character)
        elif wanted_character not in (None, character):
            raise Refusal(
                Code.BAD_INPUT,
                "A rematch keeps its characters. Leave `character` out.",
                reason=Reason.VALUE_UNWANTED,
                field="character",
            )
        if wanted_seat not in (UNSET, seat):
            problem = f"Seat {seat} is kept for you. Leave `seat` out."
            raise Refusal(Code.BAD_INPUT, problem, reason=Reason.VALUE_UNWANTED, field="seat")
    else:
        seat = free_seat(draft, wanted_seat)
        character = free_character(draft, wanted_character)
    draft.emit(fx.SeatTaken(seat, player, character, is_bot=False))
    draft.seat = seat
    return seat


def match_full() -> Refusal:
    return Refusal(Code.MATCH_FULL, "Every seat in this match is taken. Join or create another.")


def free_seat(draft: Draft, wanted: int | UnsetType = UNSET) -> int:
    seats = enumerate(draft.outline.seats)
    free = [index for index, seat in seats if seat.player is None and seat.reserved_for is None]
    if not free:
        raise match_full()
    _require_short_log(draft)
    if wanted is UNSET:
        return free[0]
    if draft.existing_seat(wanted) not in free:
        problem = f"Seat {wanted} is taken. Choose one of: {', '.join(map(str, free))}."
        raise Refusal(Code.BAD_INPUT, problem, reason=Reason.SEAT_TAKEN, field="seat")
    return wanted


def free_character(draft: Draft, wanted: str | None) -> str | None:
    game = draft.match.game
    taken = {seat.character for seat in draft.outline.seats}
    free = [character.key for character in game.characters if character.key not in taken]
    if wanted is None:
        return free[0] if free else None
    if not game.characters:
        raise Refusal(
            Code.BAD_INPUT,
            f"{game.name} has no characters. Leave `character` out.",
            reason=Reason.VALUE_UNWANTED,
            field="character",
        )
    if wanted not in free:
        problem = "That character is taken" if wanted in taken else "There is no such character"
        raise Refusal(
            Code.BAD_INPUT,
            f"{problem}. Choose one of: {', '.join(free)}.",
            reason=Reason.CHARACTER_UNAVAILABLE,
            field="character",
        )
    return wanted


def bot_id(seat: int) -> str:
    return f"bot-{seat}"


def start_if_ready(draft: Draft) -> None:
    seats = draft.outline.seats
    is_full = all(seat.player is not None for seat in seats)
    unstirred = any(seat.is_person and not seat.added_entropy for seat in seats)
    if draft.outline.signing:
        freeze_if_ready(draft)
    elif is_full and not (draft.outline.opened.await_entropy and unstirred):
        start(draft)
