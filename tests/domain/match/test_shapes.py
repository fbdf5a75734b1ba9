"""Games beyond a short list of moves and one winner: open and optional moves, and early starts."""

from itertools import islice

import pytest
from msgspec.structs import replace

from domain.editions.content import standard_edition
from domain.match import commands as cmd
from domain.match import effects as fx
from domain.match.outline import MatchStatus
from domain.match.signed.effects import ShareAdded, ShareSkipped
from domain.testing.local_match import LocalMatch, numbered_seed, player_in
from domain.testing.signed_match import SignedMatch
from domain.testing.simulation import Tally, simulate
from domain.values.errors import Code
from domain.values.reasons import Reason
from fairtable.conformance import Nonconformity, check_game
from tests.domain.match.shapes import AUCTION, RAFT, Act, Acted, Auction, Offer, Raft
from tests.domain.match.signed.matches import effects_of, refused
from tests.domain.match.tables import HOST, places, players, status
from tests.examples.go import GO


def table(game, seats, kind=LocalMatch, **terms):
    return kind(game, seats, numbered_seed(1), **terms)


def own_bid(seat, history):
    return history[-1].seat, history[-1].move if history[-1].seat == seat else None


def test_the_three_games_conform():
    check_game(AUCTION, may_learn=own_bid, seats=4, matches=3)
    check_game(RAFT, seats=3, matches=10)
    check_game(GO, matches=6, options={"size": 5})


def test_when_a_cooperative_game_is_lost_nobody_has_first_place():
    for seats in (1, 3):
        local = table(RAFT, seats).fill()
        for seat in range(seats):
            step = local.play(seat, "drift")
        assert places(local) == dict.fromkeys(range(seats), 2)
        assert "nobody wins" in step.entry.body.effects[-1].describe(local.match.setup)


def test_whoever_gave_up_places_behind_those_who_lost_together():
    local = table(RAFT, 2).fill()
    local.play(0, "drift")
    local.ask(cmd.Resign(), HOST)
    local.play(1, "drift")
    assert places(local) == {1: 2, 0: 3}


def test_a_simulation_counts_the_matches_that_nobody_wins():
    tally = Tally(1, ((0,),))
    for outcome in islice(simulate(RAFT, standard_edition(RAFT), 1, 1), 200):
        tally.add(outcome)
    assert 70 < tally.won_by_nobody < 130
    assert tally.wins_by_seat[0].mean == pytest.approx(1 - tally.won_by_nobody / 200)


def test_an_open_move_is_played_though_it_is_not_listed():
    local = table(AUCTION, 2).fill()
    assert local.play(0, "bid 987654").entry.body.move == Offer(987654)
    assert local.match.open_move_prompt(0) is None
    local.play(1, "bid 100")
    assert places(local) == {0: 1, 1: 2}


@pytest.mark.parametrize(
    "typed", ["bid 007", "bid +7", "Bid 7", "bid  7", "bid 7 ", "bid ٧", "bid 1000001", "bid Ann"]
)
def test_another_spelling_of_an_open_move_is_refused_with_the_prompt(typed):
    with refused(Code.ILLEGAL_MOVE, "any amount up to"):
        table(AUCTION, 2).fill().play(0, typed)


def test_rules_that_would_take_any_text_get_only_numbers_and_their_own_words():
    class TakesAnything(Auction):
        def open_move(self, setup, state, seat, words):
            heard.append(" ".join(words))
            return Offer(7)

    heard, local = [], table(TakesAnything(), 2).fill()
    for typed in ("call me", "bid 5551234567", "bid " * 16 + "7", "bid 8"):
        with refused(Code.ILLEGAL_MOVE):
            local.play(0, typed)
    assert heard == ["bid 8"]


def test_the_clock_makes_only_listed_moves():
    local = table(AUCTION, 2, clock_seconds=1).fill()
    with refused(Code.ILLEGAL_MOVE):
        local.ask(cmd.ClockPlay("bid 7", seat=0))


def test_conformance_takes_a_thousand_legal_moves_and_no_more():
    class Lists(Auction):
        def legal_moves(self, setup, state, seat):
            return [Offer(coins) for coins in range(count)]

    count = 1000
    check_game(Lists(), may_learn=own_bid, seats=3, matches=2)
    count = 1001
    with pytest.raises(Nonconformity, match="1001 legal moves"):
        check_game(Lists(), may_learn=own_bid, seats=3, matches=2)


def test_an_optional_move_changes_no_wait_no_share_and_no_draw():
    quiet, cheered = (table(RAFT, 3, SignedMatch, clock_seconds=60).fill() for _ in range(2))
    waits, her_proof = cheered.match.outline.waits, cheered.signer(HOST).move("paddle")
    step = cheered.play(1, "cheer")
    assert not effects_of(step, ShareAdded | ShareSkipped | fx.SeatsAwaited)
    assert cheered.match.outline.waits == waits
    rolled = cheered.ask(cmd.Play("paddle", None, her_proof.seen_version, her_proof), HOST)
    assert rolled.entry.body.draws == quiet.play(0, "paddle").entry.body.draws
    assert cheered.match.outline.signing.last_mover == 0


def test_an_optional_move_is_not_the_latest_move_that_decides_whether_a_share_counts():
    local = table(RAFT, 3, SignedMatch).fill()
    local.play(0, "drift")
    local.play(2, "cheer")
    assert local.match.outline.signing.last_mover == 0


def test_optional_moves_can_neither_flood_the_log_nor_outlast_a_rivals_proof():
    local = table(RAFT, 12, SignedMatch).fill()
    her_proof, started = local.signer(HOST).move("drift"), local.match.version
    for seat in range(1, 12):
        while local.match.optional_moves(seat):
            local.play(seat, "cheer")
    assert local.match.outline.optional_movers[:3] == (1, 1, 2)
    assert local.match.version == started + 16
    with refused(Code.NOT_YOUR_TURN):
        local.play(1, "cheer")
    local.ask(cmd.Play("drift", None, started, her_proof), HOST)
    assert local.match.optional_moves(2) == [Act("cheer")]


def test_the_proof_of_an_optional_move_counts_once_and_only_until_the_next_ordinary_move():
    local = table(RAFT, 3, SignedMatch).fill()
    used, held_back = (local.signer(player_in(seat)).optional_move("cheer") for seat in (1, 2))
    local.ask(cmd.Play("cheer", proof=used), player_in(1))
    with refused(Code.STALE_VERSION):
        local.ask(cmd.Play("cheer", proof=used), player_in(1))
    with refused(Reason.SHARE_WRONG):
        local.ask(cmd.Play("cheer", proof=replace(held_back, share="0" * 64)), player_in(2))
    with refused(Reason.PROOF_MISSING):
        local.ask_unsigned(cmd.Play("cheer"), player_in(2))
    local.play(0, "drift")
    with refused(Code.STALE_VERSION):
        local.ask(cmd.Play("cheer", proof=held_back), player_in(2))


class CheersByTheDie(Raft):
    def play(self, turn, seat, move):
        turn.pick((0, 1), optional=True)
        super().play(turn, seat, move)


class CheeringEndsTheTurn(Raft):
    def apply(self, setup, state, effect):
        return state.after(state.to_come[0], effect.lengths or 0)


class CheeringHelps(Raft):
    def apply(self, setup, state, effect):
        last = len(setup.seats) - 1
        if effect.lengths is None and state.to_come[0] != last:
            return state.after(last, 9)
        return super().apply(setup, state, effect)

    def play(self, turn, seat, move):
        if move.verb == "drift":
            return turn.emit(Acted(seat, turn.state.numbers[-1] or 0, rule="RA-1"))
        return super().play(turn, seat, move)


@pytest.mark.parametrize("game", [CheersByTheDie, CheeringEndsTheTurn])
def test_an_optional_move_that_draws_or_changes_a_wait_is_a_fault_of_the_game(game):
    with refused(Reason.GAME_FAULTY):
        table(game(), 2).fill().play(1, "cheer")


def test_conformance_finds_an_optional_move_that_changes_an_offered_one():
    with pytest.raises(Nonconformity, match="`cheer` changes what seat 0's `drift` does"):
        check_game(CheeringHelps(), seats=3)


def scattered(kind=LocalMatch, seats=(2, 5, 7), **terms):
    """A table for eight, with the host, players in `seats` and seat 1 kept."""
    local = table(AUCTION, 8, kind, **terms)
    local.ask(cmd.InvitePlayer("invitee", 1), HOST)
    for seat in seats:
        signs = {"signs": True} if kind is SignedMatch else {}
        local.ask(cmd.JoinMatch(seat=seat, **signs), player_in(seat))
    return local


def test_an_early_start_removes_empty_and_kept_seats_and_names_the_teams_again():
    local = scattered(options='{"pairs":true}', first_seat=5)
    local.ask(cmd.StartMatch(), HOST)
    outline = local.match.outline
    assert players(local) == [player_in(seat) for seat in (0, 2, 5, 7)]
    assert (outline.status, outline.first_seat) == (MatchStatus.PLAYING, 2)
    assert outline.teams == local.match.setup.teams == ((0, 2), (1, 3))


def test_an_early_start_is_for_the_host_and_needs_seats_that_the_game_and_the_options_take():
    with refused(Reason.NOT_HOST):
        scattered().ask(cmd.StartMatch(), player_in(2))
    with refused(Reason.TOO_FEW_SEATED, "at least 2"):
        scattered(seats=()).ask(cmd.StartMatch(), HOST)
    with refused(Code.BAD_INPUT, "even number"):
        scattered(seats=(2, 5), options='{"pairs":true}').ask(cmd.StartMatch(), HOST)


def test_a_signed_match_starts_early_before_the_freeze_and_not_after_it():
    local = scattered(SignedMatch, first_seat=6).commit()
    local.ask(cmd.StartMatch(), HOST)
    assert local.match.outline.signing.frozen_version == local.match.version
    with refused(Reason.SEATS_FROZEN):
        local.ask(cmd.StartMatch(), HOST)
    local.reveal().ask(cmd.Play("bid 5"), player_in(7))
    assert (status(local), local.match.outline.first_seat) == (MatchStatus.PLAYING, None)
    assert local.steps[-1].entry.body.seat == 3


def go(*notations):
    local = table(GO, 2, first_seat=0, options='{"size":5}').fill()
    for notation in notations:
        local.play(local.match.outline.waits[0].seat, notation)
    return local


def test_go_captures_and_forbids_a_ko_and_a_stone_without_liberties():
    local = go("B1", "C1", "A2", "D2", "B3", "C3", "C2", "B2")
    assert local.steps[-1].entry.body.effects[0].captured == ("C2",)
    with refused(Code.ILLEGAL_MOVE, "bring back"):
        local.play(0, "C2")
    with refused(Code.ILLEGAL_MOVE, "captured at once"):
        go("A2", "E5", "B1").play(1, "A1")


def test_go_ends_with_two_passes_and_counts_areas():
    local = go(*(f"{column}{row}" for row in range(1, 6) for column in "CD"), "pass", "pass")
    assert [standing.score for standing in local.match.outline.standings] == [10 + 7, 15]


def test_a_stone_is_taken_back_only_by_consent():
    local = go("C3")
    with refused(Code.ILLEGAL_MOVE):
        local.play(1, "allow")
    local.play(0, "undo")
    local.play(1, "allow")
    assert (local.match.state.board, local.match.outline.waits[0].seat) == ("." * 25, 0)
