"""What only the host may do before the start."""

from domain.game.options import require_playable, teams_in
from domain.match import commands as cmd
from domain.match import effects as fx
from domain.match.draft import Draft
from domain.match.outline import MatchStatus
from domain.match.seating import (
    clear_first_seat_if,
    free_character,
    free_seat,
    require_short_log,
    seat_bot,
    start_if_ready,
)
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason


def add_bot(draft: Draft, command: cmd.AddBot) -> None:
    outline = draft.outline
    if draft.seat == outline.host and not outline.is_over and not outline.is_arranged:
        free_seat(draft)  # A full match has started too, but being full is the cause.
    require_host(draft, "add a bot")
    seat = free_seat(draft, command.seat)
    seat_bot(draft, seat, free_character(draft, None), command.level)
    start_if_ready(draft)


def start_early(draft: Draft, command: cmd.StartMatch) -> None:
    require_host(draft, "start the match")
    outline, game = draft.outline, draft.match.game
    staying = tuple(index for index, seat in enumerate(outline.seats) if seat.player)
    if len(staying) == len(outline.seats):
        is_frozen = outline.signing and outline.signing.frozen_version
        problem = "Every seat is taken, so the match starts as soon as its players are ready."
        raise Refusal(Code.WRONG_STATUS, problem, reason=Reason.SEATS_FROZEN if is_frozen else None)
    if len(staying) < game.min_seats:
        problem = f"{game.name} takes at least {game.min_seats}. Wait for more, or add a bot."
        raise Refusal(Code.WRONG_STATUS, problem, reason=Reason.TOO_FEW_SEATED)
    require_playable(game, draft.match.setup.edition, len(staying), outline.options)
    if outline.first_seat not in (None, *staying):
        draft.emit(fx.FirstSeatCleared())
    draft.emit(fx.SeatsRemoved(staying))
    draft.seat = draft.outline.host
    teams = teams_in(game, len(staying), outline.options)
    if teams or outline.teams:
        draft.emit(fx.TeamsNamed(teams))
    start_if_ready(draft)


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
    draft.emit(fx.SeatFreed(command.seat, True, command.changes_code, command.withdraws))
    if command.clears_first_seat:
        clear_first_seat_if(draft, command.seat)


def name_first_seat(draft: Draft, command: cmd.NameFirstSeat) -> None:
    require_host(draft, "name the first seat")
    require_short_log(draft)
    draft.emit(fx.FirstSeatNamed(draft.existing_seat(command.seat)))


def clear_first_seat(draft: Draft, command: cmd.ClearFirstSeat) -> None:
    require_host(draft, "have the first seat drawn")
    if draft.outline.first_seat is None:
        raise Refusal(Code.BAD_INPUT, "No seat is named to go first, so it will be drawn already.")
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
