"""During play: moves by players, bots and clocks."""

import math
from collections.abc import Sequence
from datetime import timedelta

from msgspec.structs import replace

from domain.game.open_moves import read_open_move
from domain.game.vocabulary import Move, TextUse
from domain.match import commands as cmd
from domain.match import effects as fx
from domain.match.aggregate import Match
from domain.match.draft import Draft
from domain.match.endings import finish
from domain.match.outline import MatchStatus
from domain.match.signed.proofs import (
    prove_move,
    prove_optional_move,
    skip_overtaken_shares,
    skip_share,
)
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason

MISSED_DEADLINES_UNTIL_AWAY = 3
_MOVES_NAMED_IN_A_REFUSAL = 8
_LONGEST_OUTAGE_MILLISECONDS = 3650 * 24 * 3600 * 1000


def start(draft: Draft) -> None:
    draft.emit(fx.MatchStarted())
    turn = draft.begin_turn()
    draft.match.game.begin(turn)
    draft.end_turn(turn)
    _hand_over(draft, None, undisturbed=())


def play(draft: Draft, command: cmd.Play) -> None:
    seat = draft.require_active_seat("move")
    for optional in draft.match.optional_moves(seat):
        if optional.notation == command.notation:
            return _make_optional(draft, seat, optional, command)
    move = _legal_move(draft.match, seat, command)
    prove_move(draft, seat, move.notation, command.proof or None)
    if draft.outline.seats[seat].missed_deadlines:
        draft.emit(fx.PlayerReturned(seat))
    return _make(draft, seat, move, command)


def bot_play(draft: Draft, command: cmd.BotPlay) -> None:
    draft.require_status(MatchStatus.PLAYING, "move")
    move = _legal_move(draft.match, command.seat, command)
    if not draft.outline.seats[command.seat].played_by_bot:
        raise Refusal(Code.FORBIDDEN, f"A bot may not move for seat {command.seat}, a player's.")
    skip_share(draft, command.seat)
    _make(draft, command.seat, move, command)


def clock_play(draft: Draft, command: cmd.ClockPlay) -> None:
    draft.require_status(MatchStatus.PLAYING, "move")
    seat = command.seat
    move = _legal_move(draft.match, seat, command)
    wait = draft.outline.wait_of(seat)
    if wait is None or wait.deadline is None:
        raise Refusal(Code.FORBIDDEN, f"No clock is running for seat {seat}.")
    if draft.outline.on_timeout is cmd.OnTimeout.FORFEIT:
        raise Refusal(Code.FORBIDDEN, "In this match, no bot moves for a player who is late.")
    draft.require_passed(wait.deadline, f"seat {seat}'s deadline")
    draft.emit(fx.ClockRanOut(seat))
    if draft.outline.seats[seat].missed_deadlines >= MISSED_DEADLINES_UNTIL_AWAY:
        draft.emit(fx.PlayerWentAway(seat))
    skip_share(draft, seat)
    _make(draft, seat, move, command)


def return_to_seat(draft: Draft, command: cmd.ReturnToSeat) -> None:
    seat = draft.require_active_seat("return")
    if not draft.outline.seats[seat].away:
        raise Refusal(Code.WRONG_STATUS, "No bot is keeping your seat. Just play on.")
    draft.emit(fx.PlayerReturned(seat))
    draft.reset_clock(seat)


def extend_clocks(draft: Draft, command: cmd.ExtendClocks) -> None:
    draft.require_unmoved(command.seen_version)
    waits = draft.outline.waits
    if not any(wait.deadline for wait in waits):
        raise Refusal(Code.WRONG_STATUS, "No clock is running in this match.")
    if draft.outline.bank:
        raise Refusal(Code.FORBIDDEN, "Banks get their time back by a command of their own.")
    if not 0 < command.milliseconds <= _LONGEST_OUTAGE_MILLISECONDS:
        raise Refusal(Code.BAD_INPUT, "A clock can be given from 1 ms to ten years.")
    _give_back(draft, [command.milliseconds] * len(draft.outline.seats))


def refund_banks(draft: Draft, command: cmd.RefundBanks) -> None:
    draft.require_status(MatchStatus.PLAYING, "refund the banks")
    draft.require_unmoved(command.seen_version)
    refunds = command.milliseconds
    if not draft.outline.bank or len(refunds) != len(draft.outline.seats):
        raise Refusal(Code.FORBIDDEN, "A refund is for a match with banks, and for each seat.")
    if min(refunds) < 0 or not 0 < max(refunds) <= _LONGEST_OUTAGE_MILLISECONDS:
        raise Refusal(Code.BAD_INPUT, "A bank can be given from 1 ms to ten years.")
    _give_back(draft, refunds)


def _give_back(draft: Draft, milliseconds: Sequence[int]) -> None:
    """Gives each seat its own amount of time."""
    draft.emit(fx.ClocksExtended(math.ceil(max(milliseconds) / 1000)))
    draft.count_banks(dict(enumerate(milliseconds)))
    extended = (
        replace(
            w, deadline=w.deadline and w.deadline + timedelta(milliseconds=milliseconds[w.seat])
        )
        for w in draft.outline.waits
    )
    draft.emit(fx.SeatsAwaited(tuple(extended)))


def _legal_move(match: Match, seat: int, command: cmd.MoveCommand) -> Move:
    if seat not in match.setup.seats:
        raise Refusal(Code.BAD_INPUT, f"There is no seat {seat}.")
    _require_same_decision(match, seat, command.seen_version)
    moves = match.legal_moves(seat)
    for move in moves:
        if move.notation == command.notation:
            _require_fitting_text(move, command)
            return move
    prompt = match.open_move_prompt(seat) if isinstance(command, cmd.Play) else None
    if prompt and (
        parsed := read_open_move(match.game, match.setup, match.state, seat, command.notation)
    ):
        _require_fitting_text(parsed, command)
        return parsed
    objection = match.game.objection(match.setup, match.state, seat, command.notation)
    if not moves:
        awaited = ", ".join(str(wait.seat) for wait in match.outline.waits)
        message = f"{objection.reason} Wait until your seat is awaited (now: {awaited})."
        raise Refusal(Code.NOT_YOUR_TURN, message, rule=objection.rule)
    named = ", ".join(f"`{move.notation}`" for move in moves[:_MOVES_NAMED_IN_A_REFUSAL])
    more = ", or another of `legalMoves`" if len(moves) > _MOVES_NAMED_IN_A_REFUSAL else ""
    message = f"{objection.reason} You may play: {named}{more}."
    if prompt:
        message += f" Or: {prompt}"
    raise Refusal(Code.ILLEGAL_MOVE, message, field="move", rule=objection.rule)


def _require_same_decision(match: Match, seat: int, seen_version: int | None) -> None:
    if seen_version is None or seen_version == match.version:
        return
    wait = match.outline.wait_of(seat)
    if wait is None or not wait.since <= seen_version <= match.version:
        raise Refusal(
            Code.STALE_VERSION,
            f"You saw version {seen_version}, but the match is at {match.version} and your seat "
            "does not face that decision. Fetch the match and choose again.",
        )


def _require_fitting_text(move: Move, command: cmd.MoveCommand) -> None:
    if move.text_use is TextUse.REQUIRED and command.text is None:
        raise Refusal(
            Code.BAD_INPUT,
            f"`{move.notation}` needs some words. Send them as `text`.",
            reason=Reason.VALUE_MISSING,
            field="text",
        )
    if move.text_use is TextUse.NONE and command.text is not None:
        raise Refusal(
            Code.BAD_INPUT,
            f"`{move.notation}` takes no words. Leave `text` out.",
            reason=Reason.VALUE_UNWANTED,
            field="text",
        )


def _make(draft: Draft, seat: int, move: Move, command: cmd.MoveCommand) -> None:
    game = draft.match.game
    decision = game.decision(draft.match.state)
    draft.seat, draft.move = seat, move
    turn = draft.begin_turn(command.text)
    game.play(turn, seat, move)
    draft.end_turn(turn)
    others = tuple(wait for wait in draft.outline.waits if wait.seat != seat)
    _hand_over(draft, seat, undisturbed=others if game.decision(turn.state) == decision else ())
    skip_overtaken_shares(draft, others)


def _make_optional(draft: Draft, seat: int, move: Move, command: cmd.Play) -> None:
    """A move out of turn. It can't be a re-roll, since it draws nothing and changes no wait."""
    match, game, waits = draft.match, draft.match.game, draft.outline.waits
    seen = match.version if command.seen_version is None else command.seen_version
    if not max(wait.since for wait in waits) <= seen <= match.version:
        problem = f"You saw version {seen}, but the match is at {match.version}. Choose again."
        raise Refusal(Code.STALE_VERSION, problem)
    _require_fitting_text(move, command)
    prove_optional_move(draft, seat, move.notation, command.proof or None)
    draft.emit(fx.OptionalMoveMade(seat))
    draft.move = move
    turn = draft.begin_turn()
    game.play(turn, seat, move)
    draft.end_turn(turn)
    if (
        draft.body().draws
        or sorted(game.awaited(turn.state)) != [wait.seat for wait in waits]
        or game.decision(turn.state) != game.decision(match.state)
    ):
        problem = f"{game.name} has a fault: an optional move draws, or changes who decides what."
        raise Refusal(Code.INTERNAL, problem, reason=Reason.GAME_FAULTY)


def _hand_over(draft: Draft, mover: int | None, undisturbed: tuple[fx.Wait, ...]) -> None:
    """Awaits the next seats. Those that still face the same decision keep their deadlines."""
    awaited = draft.match.game.awaited(draft.match.state)
    kept = {wait.seat: wait for wait in undisturbed}
    if bank := draft.outline.bank:
        goes_on = [seat for seat in awaited if seat not in kept] == [mover]
        gains = {} if mover is None or goes_on else {mover: bank.increment_seconds * 1000}
        draft.count_banks(gains)
    if not awaited:
        finish(draft)
        return
    draft.emit(fx.SeatsAwaited(tuple(kept.get(s) or draft.wait_for(s) for s in sorted(awaited))))
