"""Before the start: taking and leaving seats, and adding entropy."""

from msgspec import UNSET, UnsetType

from domain.match import commands as cmd
from domain.match import effects as fx
from domain.match.draft import Draft
from domain.match.outline import MatchStatus
from domain.match.playing import start
from domain.match.signed.opening import expect_signer, freeze_if_ready
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason

# Joining and leaving could otherwise grow a log, and the entropy in every draw, without end.
MOST_ENTRIES_BEFORE_THE_START = 300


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
    seat = sit_down(draft, command.character, command.seat)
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
        clear_first_seat_if(draft, seat)
    people = [index for index, other in enumerate(draft.outline.seats) if other.is_person]
    if draft.outline.is_arranged:  # Nobody else may take a seat in an arranged match.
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
    clear_first_seat_if(draft, seat)


def clear_first_seat_if(draft: Draft, freed: int) -> None:
    """Clears a named first seat that is freed, since going first was granted to its player."""
    if draft.outline.first_seat == freed:
        draft.emit(fx.FirstSeatCleared())


def require_short_log(draft: Draft) -> None:
    if draft.outline.version >= MOST_ENTRIES_BEFORE_THE_START:
        raise Refusal(Code.TOO_LARGE, "This match has changed too often. Create another.")


def sit_down(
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
    require_short_log(draft)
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


def seat_bot(
    draft: Draft, seat: int, character: str | None, level: cmd.BotLevel | UnsetType
) -> None:
    draft.emit(fx.SeatTaken(seat, f"bot-{seat}", character, is_bot=True, bot_level=level))


def start_if_ready(draft: Draft) -> None:
    seats = draft.outline.seats
    is_full = all(seat.player is not None for seat in seats)
    unstirred = any(seat.is_person and not seat.added_entropy for seat in seats)
    if draft.outline.signing:
        freeze_if_ready(draft)
    elif is_full and not (draft.outline.opened.await_entropy and unstirred):
        start(draft)
