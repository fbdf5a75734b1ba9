"""The secrecy check can fail: it catches leaks planted in a test game."""

import pytest
from msgspec.structs import replace

import fairtable as ft
from domain.editions.content import standard_edition
from domain.testing.conformance.secrecy import check_secrecy
from domain.testing.conformance.twins import everything_so_far
from fairtable.conformance import Nonconformity, check_game
from tests.domain.match.bids import BIDS, Bid, Bids, BidsMove, Dealt, Flipped, Opened, Placed, Shown


def may_learn(seat, history):
    last = history[-1]
    move = (last.move, last.text) if last.seat == seat or type(last.move) is not Bid else "a bid"
    cards = [effect for effect in last.effects if type(effect) is Dealt and effect.seat == seat]
    return move, cards, [e for e in last.effects if type(e) in (Opened, Flipped, Shown)]


def check(game, may_learn=may_learn):
    return check_secrecy(game, standard_edition(game), 3, range(5), may_learn)


def telling(secret):
    """Bids, with something more in the table's summary."""

    class Telling(Bids):
        def table(self, setup, state, viewer):
            return replace(super().table(setup, state, viewer), summary=f"{secret(state, viewer)}.")

    return Telling()


def test_an_honest_game_passes_and_every_viewer_had_something_kept_from_her():
    check_game(BIDS, may_learn=may_learn, seats=3, matches=2)
    assert set(check(BIDS)) == {0, 1, 2, None}


@pytest.mark.parametrize(
    "secret",
    [
        lambda state, viewer: state.dealt[-1].card,
        lambda state, viewer: [d.seat for d in sorted(state.dealt[-3:], key=lambda d: d.card)],
        lambda state, viewer: sum(placed.amount > 0 for placed in state.placed),
        lambda state, viewer: [placed.note for placed in state.placed if placed.note],
        lambda state, viewer: state.rounds_left == 1 and sum(d.card for d in state.dealt[:3]),
    ],
    ids=["a card", "an order", "a count", "a text's digest", "a card, four rounds later"],
)
def test_a_leak_in_the_table_is_caught(secret):
    with pytest.raises(Nonconformity, match=r"seed \d.*version \d+.* through the table"):
        check(telling(secret))


@pytest.mark.parametrize(("seat", "name"), [(None, "a spectator"), (0, "seat 0"), (2, "seat 2")])
def test_a_leak_to_one_viewer_alone_is_caught(seat, name):
    with pytest.raises(Nonconformity, match=f"leaks to {name} through"):
        check(telling(lambda state, viewer: viewer.seat == seat and state.dealt))


@pytest.mark.parametrize(
    ("kind", "part"), [(Dealt, "effects"), (Placed, "effects"), (Bid, "move")], ids=repr
)
def test_too_wide_an_audience_is_caught(monkeypatch, kind, part):
    monkeypatch.setattr(kind, "audience", lambda *_: ft.only(0, 1, 2))
    with pytest.raises(Nonconformity, match=f"through the entry's {part}"):
        check(BIDS)


def test_a_leak_in_an_error_message_is_caught():
    class Hinting(Bids):
        def objection(self, setup, state, seat, notation):
            taken = any(notation == f"bid {placed.amount}" for placed in state.placed)
            return ft.Objection("BI-2", "That was bid already." if taken else "No.")

    with pytest.raises(Nonconformity, match=r"through the answer to `bid \d`"):
        check(Hinting())


def test_a_leak_in_the_order_of_legal_moves_is_caught():
    class Advising(Bids):
        def legal_moves(self, setup, state, seat):
            moves = super().legal_moves(setup, state, seat)
            return moves[::-1] if state.dealt[-1].card % 2 else moves

    with pytest.raises(Nonconformity, match="through the legal moves"):
        check(Advising())


def test_a_leak_in_the_scores_is_caught():
    class Hasty(Bids):
        def scores(self, setup, state):
            return [total + sum(p.amount for p in state.placed) for total in state.totals]

    with pytest.raises(Nonconformity, match="through the scores"):
        check(Hasty())


def test_a_leak_in_whose_clock_restarts_is_caught():
    class Twitchy(Bids):
        def decision(self, state):
            return super().decision(state), sum(placed.amount for placed in state.placed)

    with pytest.raises(Nonconformity, match="through the entry's effects"):
        check(Twitchy())


def test_a_label_that_depends_on_more_than_its_move_is_caught(monkeypatch):
    class Remembering(Bids):
        def legal_moves(self, setup, state, seat):
            self.last_card = state.dealt[-1].card
            return super().legal_moves(setup, state, seat)

    game = Remembering()
    monkeypatch.setattr(BidsMove, "label", lambda *_: f"Beat {game.last_card}")
    with pytest.raises(Nonconformity, match="a secret leaks"):
        check(game)


def test_a_draw_that_is_shown_before_its_time_is_caught():
    class Foretelling(Bids):
        def begin(self, turn):
            super().begin(turn)
            turn.emit(Flipped(turn.pick(range(100))))

    def no_coin_before_a_flip(seat, history):
        move, cards, others = may_learn(seat, history)
        return move, cards, others[:1] if history[-1].move is None else others

    with pytest.raises(Nonconformity, match=r"version 3: .* through the entry's effects"):
        check(Foretelling(), no_coin_before_a_flip)


@pytest.mark.parametrize(
    "generous",
    [everything_so_far, lambda seat, h: may_learn(seat, h) if seat is None else h[-1]],
    ids=["everyone", "every seat"],
)
def test_a_description_that_keeps_nothing_from_a_seat_fails_rather_than_passing_idly(generous):
    with pytest.raises(Nonconformity, match="secrecy is untested"):
        check(BIDS, generous)


def test_a_check_that_compared_no_matches_fails():
    with pytest.raises(Nonconformity, match="secrecy is untested"):
        check_game(BIDS, may_learn=may_learn, matches=0)
