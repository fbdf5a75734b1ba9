"""Whatever its players do or fail to do, a started match ends, and nobody gains by giving up."""

from collections import defaultdict
from contextlib import suppress
from datetime import timedelta
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from domain.audit import audit_match
from domain.game.catalogue import Catalogue
from domain.game.options import options_text
from domain.match import commands as cmd
from domain.match.aggregate import replay
from domain.match.bots import bot_move
from domain.match.endings import idle_seats
from domain.match.outline import MatchStatus
from domain.match.rating import Rating, Result
from domain.testing.local_match import player_in
from domain.values.errors import Refusal
from tests.domain.match.sittings import (
    EVERY_GAME,
    IDLE_SECONDS,
    REASON,
    REFEREE,
    move,
    resign,
    sitting,
)
from tests.domain.record.matches import edition_of

MOST_ENTRIES = 3000
OPTIONS = {"glamour": {"pointsToWin": 5}, "wishes": {"rounds": 1}, "tandem": {"target": 2}}


def let_time_pass(local, _=None):
    """Does the next thing that the worker would."""
    outline = local.match.outline
    bots = [wait.seat for wait in outline.waits if outline.seats[wait.seat].played_by_bot]
    wait = outline.waits[0]
    if bots:
        move(local, bots[0])
    elif wait.deadline:
        local.now = max(local.now, wait.deadline)
        notation = bot_move(local.match, wait.seat, Random(0)).notation
        local.ask(cmd.ClockPlay(notation, seat=wait.seat))
    else:
        local.now += timedelta(seconds=IDLE_SECONDS)
        is_anyones_fault = idle_seats(outline)
        idle = cmd.Abandon(cmd.AbandonReason.IDLE)
        local.ask(cmd.ForfeitIdle(IDLE_SECONDS) if is_anyones_fault else idle)


def play_a_little(local, moves):
    for _ in range(moves + 1):
        if waits := local.match.outline.waits:
            move(local, waits[-1].seat)


ACTIONS = [
    play_a_little,
    play_a_little,
    let_time_pass,
    resign,
    lambda local, seat: local.ask(cmd.ReturnToSeat(), player_in(seat)),
    lambda local, seat: local.ask(cmd.Forfeit(seat, cmd.ForfeitReason.ERASED)),
    lambda local, seat: local.ask(cmd.RefereeForfeit(REASON, seat=seat), REFEREE),
]


@st.composite
def sittings(draw):
    game = draw(st.sampled_from(EVERY_GAME))
    seats = draw(st.integers(game.min_seats, min(game.max_seats, 4)))
    bots = draw(st.sampled_from([0, 0, 0, 1, seats - 1]))
    clock = draw(st.sampled_from([None, 60]))
    signers = draw(st.sampled_from([0, 0, 1, seats]))
    options = options_text(game, draw(st.sampled_from([None, OPTIONS.get(game.id)])))
    seed = draw(st.integers(0, 99))
    return sitting(game, seats, bots, seed, signers, clock_seconds=clock, options=options)


def result_of(steps):
    result = Result.by_current_rules(steps[-1].match.outline, (step.entry for step in steps))
    return result.rated_from(defaultdict(Rating)) if result.is_rated else result


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(sittings(), st.lists(st.tuples(st.sampled_from(ACTIONS), st.integers(0, 3)), max_size=12))
def test_every_started_match_ends_fairly(local, actions):
    for act, seat in actions:
        if not local.match.outline.is_over:
            with suppress(Refusal):
                act(local, seat)
    while not local.match.outline.is_over:
        let_time_pass(local)
        assert local.match.version < MOST_ENTRIES

    outline, catalogue = local.match.outline, Catalogue([local.match.game])
    assert audit_match("local", local.links, local.seed, catalogue, edition_of(local)).ok
    for index in outline.signing.signers if outline.signing else ():
        local.signer(player_in(index))  # It raises an alarm at a share that was not due.
    quitters = {index for index, seat in enumerate(outline.seats) if seat.gave_up}
    if outline.status is MatchStatus.ABANDONED:
        assert not quitters or sum(seat.is_person for seat in outline.seats) == 1
        return
    result = result_of(local.steps)
    assert result == result_of(list(replay(local.blank, local.links)))
    assert result.is_rated or not (quitters and outline.is_for_rating)
    if quitters:
        first_out = next(step for step in local.steps if any(gave_up(step)))
        for finish in (f for f in result.finishes if gave_up(first_out)[f.seat]):
            assert finish.place == max(standing.place for standing in outline.standings) > 1
            assert not result.is_rated or finish.after.mu < finish.before.mu


def gave_up(step):
    return [seat.gave_up for seat in step.match.outline.seats]
