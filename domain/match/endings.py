"""How a match ends: by its game's rules, with one side left, or without a result."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from domain.match import commands as cmd
from domain.match import effects as fx
from domain.match.commands import AbandonReason, ForfeitReason, OnTimeout
from domain.match.draft import Draft
from domain.match.outline import MatchStatus, Outline, Side
from domain.match.signed.proofs import prove_resignation
from domain.values.errors import Code, Refusal

_PLACE_WHEN_NOBODY_WINS = 2


def finish(draft: Draft) -> None:
    """Ends a game that is over by its own rules, which place the sides that stayed."""
    match, outline = draft.match, draft.outline
    sides = sides_to_place(outline)
    stayed = sorted(seat for side in sides for seat in side)
    places = match.game.places(match.setup, match.state, stayed)
    if places == {}:
        places = dict.fromkeys(stayed, _PLACE_WHEN_NOBODY_WINS)
    elif outline.teams:
        places = _shared_by_partners(places, sides)
    _finish_with(draft, places)


def sides_to_place(outline: Outline) -> list[Side]:
    # With everyone in one team, a resignation leaves no side, and yet the game goes on.
    return outline.sides_left or [tuple(i for i, s in enumerate(outline.seats) if not s.gave_up)]


def places_fault(places: Mapping[int, int], sides: Sequence[Side]) -> str | None:
    """What is wrong with the places that a game gave these sides, if anything."""
    seats = sorted(seat for side in sides for seat in side)
    if places == {}:
        return None
    are_numbers = all(type(place) is int for place in places.values())
    if set(places) != set(seats) or not are_numbers or min(places.values()) != 1:
        return (
            f"`places` for the seats {seats} must place just those, from 1, not {dict(places)}. "
            "If nobody wins, give `{}`"
        )
    for side in sides:
        if len({places[seat] for seat in side}) > 1:
            return (
                f"the partners in seats {list(side)} must share a place, not {dict(places)}. "
                "Give each her team's score in `scores`, or define `places`"
            )
    return None


def _shared_by_partners(places: Mapping[int, int], sides: Sequence[Side]) -> dict[int, int]:
    """A side takes the best place of its seats, and no place is skipped."""
    best = {side: min(places[seat] for seat in side) for side in sides}
    order = sorted(set(best.values()))
    return {seat: 1 + order.index(place) for side, place in best.items() for seat in side}


def resign(draft: Draft, command: cmd.Resign) -> None:
    seat = draft.require_active_seat("resign")
    prove_resignation(draft, seat, command.proof or None)
    draft.count_banks()
    draft.emit(fx.PlayerResigned(seat))
    if draft.outline.people_left:
        draft.reset_clock(seat)
    else:
        draft.emit(fx.MatchAbandoned(AbandonReason.EVERYONE_LEFT))


def concede(draft: Draft, command: cmd.Concede) -> None:
    seat = draft.require_active_seat("resign")
    prove_resignation(draft, seat, command.proof or None)
    if not resigning_decides(draft.outline, seat):
        raise Refusal(Code.WRONG_STATUS, f"Seat {seat}'s resignation does not decide this match.")
    _give_up(draft, [fx.PlayerResigned(seat)])


def resigning_decides(outline: Outline, seat: int) -> bool:
    return _is_decided(outline.after_effect(fx.PlayerResigned(seat)))


def forfeit_idle(draft: Draft, command: cmd.ForfeitIdle) -> None:
    draft.require_status(MatchStatus.PLAYING, "forfeit")
    draft.require_unmoved(command.seen_version)
    seats = idle_seats(draft.outline)
    if not seats:
        raise Refusal(Code.FORBIDDEN, "No player keeps another waiting without a clock.")
    waited = (draft.at - draft.outline.at) // timedelta(seconds=1)
    if not 0 < command.seconds <= waited:
        raise Refusal(
            Code.FORBIDDEN,
            f"The forfeit is for {command.seconds} s without a move, but came after {waited} s.",
        )
    _give_up(draft, [fx.PlayerForfeited(seat, ForfeitReason.IDLE) for seat in seats])


def idle_seats(outline: Outline) -> list[int]:
    """Who forfeits if nobody moves. Empty if it would wrong nobody to abandon the match."""
    seats = outline.seats
    awaited = [wait.seat for wait in outline.waits if not seats[wait.seat].played_by_bot]
    others = (seat for index, seat in enumerate(seats) if index not in awaited)
    is_untimed = outline.decision_seconds is None
    return awaited if is_untimed and any(seat.is_person for seat in others) else []


def forfeit_on_time(draft: Draft, command: cmd.ForfeitOnTime) -> None:
    draft.require_status(MatchStatus.PLAYING, "forfeit")
    draft.require_unmoved(command.seen_version)
    waits, first = draft.outline.waits, draft.outline.next_deadline
    if draft.outline.on_timeout is not OnTimeout.FORFEIT or first is None:
        raise Refusal(Code.FORBIDDEN, "No clock is running on which a player would forfeit.")
    draft.require_passed(first, "the deadline")
    late = [wait.seat for wait in waits if wait.deadline == first]
    _give_up(draft, [fx.PlayerForfeited(seat, ForfeitReason.TIME) for seat in late])


def call_off(draft: Draft, command: cmd.CallOff) -> None:
    draft.require_unmoved(command.seen_version)
    if (deadline := draft.outline.opening_deadline) is None:
        raise Refusal(Code.WRONG_STATUS, "No opening step of this match has a deadline.")
    draft.require_passed(deadline, "the deadline")
    draft.emit(fx.OpeningMissed(draft.outline.owing_a_step))
    draft.emit(fx.MatchAbandoned(AbandonReason.NO_SHOW))


def forfeit(draft: Draft, command: cmd.Forfeit) -> None:
    if command.reason not in (ForfeitReason.ERASED, ForfeitReason.BANNED):
        raise Refusal(Code.FORBIDDEN, f"A forfeit for {command.reason} has a command of its own.")
    _forfeit(draft, command.seat, command.reason)


def referee_forfeit(draft: Draft, command: cmd.RefereeForfeit) -> None:
    _require_impartial_referee(draft, command)
    if draft.outline.is_arranged and draft.outline.status is MatchStatus.WAITING:
        _award(draft, draft.existing_seat(command.seat))
    else:
        _forfeit(draft, command.seat, ForfeitReason.REFEREE)


def _award(draft: Draft, absentee: int) -> None:
    """Ends an arranged match before its start. All whom it waits for lose, and the others win."""
    absent = draft.outline.owing_a_step
    if absentee not in absent:
        problem = f"The start does not wait for seat {absentee}. Name one with an `openingStep`."
        raise Refusal(Code.WRONG_STATUS, problem)
    for seat in absent:
        draft.emit(fx.PlayerForfeited(seat, ForfeitReason.REFEREE))
    winners = [seat for side in draft.outline.sides_left for seat in side]
    if not any(draft.outline.seats[seat].is_person for seat in winners):
        raise Refusal(Code.WRONG_STATUS, "No side has come that could win. Abandon the match.")
    _finish_with(draft, dict.fromkeys(winners, 1))


def abandon(draft: Draft, command: cmd.Abandon) -> None:
    if command.reason is AbandonReason.REFEREE:
        raise Refusal(Code.FORBIDDEN, "Only a referee can abandon a match in a referee's name.")
    if command.reason is AbandonReason.NO_SHOW:
        raise Refusal(Code.FORBIDDEN, "A no-show has a command of its own, which names her.")
    _require_not_over(draft)
    draft.require_unmoved(command.seen_version)
    draft.emit(fx.MatchAbandoned(command.reason))


def referee_abandon(draft: Draft, command: cmd.RefereeAbandon) -> None:
    _require_impartial_referee(draft, command)
    _require_not_over(draft)
    draft.emit(fx.MatchAbandoned(AbandonReason.REFEREE))


def _require_not_over(draft: Draft) -> None:
    if draft.outline.is_over:
        raise Refusal(Code.WRONG_STATUS, "This match is over already.")


def _require_impartial_referee(draft: Draft, command: cmd.RefereeCommand) -> None:
    if draft.request.player is None or command.text is None:
        raise Refusal(Code.FORBIDDEN, "A ruling must name its referee and her reason.")
    draft.outline.require_no_seat(draft.request.player)


def _forfeit(draft: Draft, seat: int, reason: ForfeitReason) -> None:
    draft.require_status(MatchStatus.PLAYING, "forfeit a seat")
    if draft.existing_seat(seat) not in draft.outline.people_left:
        raise Refusal(
            Code.WRONG_STATUS, f"Seat {seat} is a bot's, or was given up. Name a player's seat."
        )
    _give_up(draft, [fx.PlayerForfeited(seat, reason)])


def _give_up(draft: Draft, losses: Sequence[fx.PlayerResigned | fx.PlayerForfeited]) -> None:
    """Takes seats out of the match. If the last sides all go at once, they share first place."""
    before = draft.outline
    draft.count_banks()
    for loss in losses:
        draft.emit(loss)
    if _is_decided(draft.outline):
        winners = draft.outline.sides_left or before.sides_left
        _finish_with(draft, {seat: 1 for side in winners for seat in side})
    elif draft.outline.people_left:
        for loss in losses:
            draft.reset_clock(loss.seat)
    else:
        draft.emit(fx.MatchAbandoned(AbandonReason.EVERYONE_LEFT))


def _is_decided(outline: Outline) -> bool:
    """Whether only one side is left, or only bots. Nobody loses to bots alone by giving up."""
    if sum(seat.is_person for seat in outline.seats) < 2:
        return False
    if len(outline.sides) == 1:  # All play together, so nobody wins by staying.
        return False
    return len(outline.sides_left) <= 1 or not outline.people_left


def _finish_with(draft: Draft, places: Mapping[int, int]) -> None:
    """Ends the match with these places. The seats without a place share the next."""
    match = draft.match
    last = max(places.values()) + 1
    scores: Sequence[int] = [0] * len(match.setup.seats)
    if match.state is not None:
        scores = match.game.scores(match.setup, match.state)
    standings = (
        fx.Standing(seat, places.get(seat, last), scores[seat]) for seat in match.setup.seats
    )
    draft.emit(fx.MatchFinished(tuple(sorted(standings, key=lambda s: (s.place, s.seat)))))
