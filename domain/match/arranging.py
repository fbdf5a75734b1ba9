"""Seats for named players: all at once in an arranged match, or one at a time by invitation."""

from domain.match import commands as cmd
from domain.match import creating, hosting, seating
from domain.match import effects as fx
from domain.match.draft import Draft
from domain.match.signed.opening import expect_signer
from domain.values.errors import Code, Refusal


def arrange(draft: Draft, command: cmd.ArrangeMatch) -> None:
    _require_company(command)
    creating.open_with_terms(draft, command)
    draft.emit(fx.MatchArranged(command.group, command.reference))
    for seat, player in enumerate(command.players):
        character = seating.free_character(draft, None)
        if player is None:
            seating.seat_bot(draft, seat, character, command.bot_level)
            continue
        draft.emit(fx.SeatTaken(seat, player, character, is_bot=False))
        if command.signed:
            expect_signer(draft, seat)
    if command.first_seat is not None:
        draft.emit(fx.FirstSeatNamed(draft.existing_seat(command.first_seat)))
    seating.start_if_ready(draft)


def invite(draft: Draft, command: cmd.InvitePlayer) -> None:
    hosting.require_host(draft, "invite a player")
    outline, player = draft.outline, command.player
    if outline.seat_of(player) is not None or outline.seat_kept_for(player) is not None:
        raise _bad("playerId", "That player has a seat here already, or one is kept for her.")
    if player in outline.removed:
        raise _bad("playerId", "That player was removed from this match. Create another for her.")
    draft.emit(fx.SeatOffered(seating.free_seat(draft, command.seat), player))


def _require_company(command: cmd.ArrangeMatch) -> None:
    people = [player for player in command.players if player is not None]
    if len(command.players) != command.seats:
        raise _bad("players", "`players` needs an id or a null for each seat.")
    if not any(people):
        raise _bad("players", "`players` has only bots. Name at least one player.")
    if len(set(people)) < len(people):
        raise _bad("players", "`players` names someone twice. A player can have only one seat.")


def _bad(field: str, problem: str) -> Refusal:
    return Refusal(Code.BAD_INPUT, problem, field=field)
