"""Entry 1: the terms that a match is opened with, and its host."""

from msgspec import UNSET

from domain.game.interface import AnyGame
from domain.game.options import OptionsText, require_playable, teams_in
from domain.match import commands as cmd
from domain.match import effects as fx
from domain.match.draft import Draft
from domain.match.seating import seat_bot, sit_down, start_if_ready
from domain.match.signed.opening import declare_signed, expect_signer
from domain.match.timing import forfeits_on_time, require_sound_timing
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason


def require_seats_and_clock(game: AnyGame, terms: cmd.CreateMatch) -> None:
    if not game.min_seats <= (seats := terms.seats) <= game.max_seats:
        raise Refusal(
            Code.BAD_INPUT,
            f"{game.name} takes {game.min_seats} to {game.max_seats} seats, not {seats}.",
            reason=Reason.OUT_OF_RANGE,
            field="seats",
        )
    require_sound_timing(terms.clock_seconds, terms.bank, terms.on_timeout)


def opening(
    game: AnyGame, edition_hash: str, commitment: str, command: cmd.CreateMatch
) -> fx.MatchOpened:
    require_seats_and_clock(game, command)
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
        after_invitation=command.rematch.after_invitation if command.rematch else UNSET,
    )


def open_with_terms(draft: Draft, command: cmd.CreateMatch) -> None:
    if draft.outline.version:
        raise Refusal(Code.WRONG_STATUS, "This match exists already. Join it instead.")
    draft.emit(draft.outline.opened)
    _declare_options_and_teams(draft, command.options)
    if forfeits_on_time(command.bank, command.on_timeout):
        draft.emit(fx.TimeoutsForfeit(command.bank or None))
    if command.rated is False:
        draft.emit(fx.RatingWaived())
    if command.signed:
        declare_signed(draft)


def _declare_options_and_teams(draft: Draft, options: OptionsText) -> None:
    """Announces the chosen options and the teams. Default options and no teams emit nothing."""
    game, seats = draft.match.game, len(draft.outline.seats)
    require_playable(game, draft.match.setup.edition, seats, options)
    if options is not UNSET:
        draft.emit(fx.OptionsChosen(options))
    if teams := teams_in(game, seats, options):
        draft.emit(fx.TeamsNamed(teams))


def create(draft: Draft, command: cmd.CreateMatch) -> None:
    open_with_terms(draft, command)
    for seat, companion in enumerate(command.rematch.company if command.rematch else ()):
        if companion.is_gone:
            continue
        if companion.player is None:
            seat_bot(draft, seat, companion.character, companion.bot_level)
        else:
            draft.emit(fx.SeatReserved(seat, companion.player, companion.character))
    host = sit_down(draft, command.character)
    draft.emit(fx.HostNamed(host))
    if command.signed and not command.host_unsigned:
        expect_signer(draft, host)
    if command.first_seat is not None:
        draft.emit(fx.FirstSeatNamed(draft.existing_seat(command.first_seat)))
    start_if_ready(draft)
