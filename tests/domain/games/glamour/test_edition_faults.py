from itertools import islice
from random import Random

import pytest
from msgspec.structs import replace

from domain.games.glamour import GAME
from domain.games.glamour.board import Board
from domain.testing.simulation import simulate
from tests.domain.games.glamour.positions import STANDARD, ring


def faults(edition):
    return [f"{fault.place}: {fault.problem}" for fault in GAME.edition_faults(edition)]


def changed(values, index, **changes):
    return tuple(replace(v, **changes) if i == index else v for i, v in enumerate(values))


def with_space(index, **changes):
    return replace(STANDARD, board=Board(1000, changed(STANDARD.board.spaces, index, **changes)))


def with_item(index, **changes):
    return replace(STANDARD, items=changed(STANDARD.items, index, **changes))


def with_items(items):
    return replace(STANDARD, items=tuple(replace(item, number=n) for n, item in enumerate(items)))


def circuit(length, kinds=None):
    """A shortcut makes a circuit of `length` spaces, from the make-up castle at 20 back to it."""
    return ring(kinds, roads={20: (21, 21 - length)})


@pytest.mark.parametrize(
    ("edition", "fault"),
    [
        (ring(roads={7: ()}), "board.spaces[7].roads: is a dead end"),
        (ring(roads={7: (8, 40)}), "board.spaces[7].roads[1]: there is no space 40"),
        (ring(roads={7: (-1,)}), "board.spaces[7].roads[0]: there is no space -1"),
        (ring(roads={7: (8, 8)}), "board.spaces[7].roads[1]: repeats the road to space 8"),
        (ring(roads={7: tuple(range(8, 15))}), "board.spaces[7].roads: has 7 roads"),
        (ring(roads={7: (9,)}), "board.spaces[8]: can't be reached from the ball"),
        (
            ring(roads={7: (8, 4)}),
            "board.spaces[4]: is on a circuit that misses all fashion castles: 4 > 5 > 6 > 7 > 4",
        ),
        (ring(roads={7: (8, 0)}), "board.spaces[0]: is on a circuit that misses"),
        (ring({0: "SIMPLE"}), "board.spaces: has no BALL space"),
        (ring({24: "SIMPLE"}), "board.spaces: has no DRESS_CASTLE space"),
        (ring({7: "BALL"}), "board.spaces[7].kind: space 0 is the BALL already"),
        (ring(length=201), "board.spaces: has 201 spaces"),
        (with_space(3, number=4), "board.spaces[3].number: is 4, but must be 3"),
        (with_space(3, x=1001), "board.spaces[3].x: is 1001, but must be from 0 to 1000"),
        (with_space(3, y=-1), "board.spaces[3].y: is -1"),
        (with_space(3, x=500, y=500), "board.spaces[3]: lies on top of space 0"),
        (replace(STANDARD, board=replace(STANDARD.board, size=0)), "board.size: is 0"),
        (replace(STANDARD, goal_points=0), "goalPoints: is 0"),
        (replace(STANDARD, round_limit=1001), "roundLimit: is 1001"),
        (with_item(5, number=0), "items[5].number: is 0, but must be 5"),
        (with_item(5, name=" "), "items[5].name: must have 1 to 60 characters"),
        (with_item(5, name="a" * 61), "items[5].name: must have 1 to 60 characters"),
        (with_items(STANDARD.items[12:]), "items: has too few MAKE_UP cards: 4"),
        (with_items(STANDARD.items * 7), "items: has 448 cards"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_reported_once_and_with_its_place(edition, fault):
    [found] = faults(edition)
    assert found.startswith(fault)


def test_a_part_of_the_board_with_no_way_back_is_a_fault():
    assert "board.spaces[39]: has no way back to the ball" in faults(ring(roads={39: (10,)}))


def test_an_empty_edition_names_all_that_it_lacks():
    assert len(faults(replace(STANDARD, board=Board(1000, ()), items=()))) == 5 + 4


@pytest.mark.parametrize(
    ("kinds", "longest_endless"),
    [
        ({}, 3),
        ({19: "PLUS_TWO"}, 2 + 3),
        ({19: "DICE"}, 6 + 3),
        ({17: "PLUS_TWO", 19: "DICE"}, 2 + 6 + 3),
        ({13: "DICE", 19: "DICE"}, 6 + 6 + 3),
    ],
)
def test_a_chain_is_endless_if_three_other_princesses_can_close_it(kinds, longest_endless):
    [fault] = faults(circuit(longest_endless, kinds))
    assert "endless chain" in fault
    assert faults(circuit(longest_endless + 1, kinds)) == []


def test_an_endless_chain_is_named_by_its_stops():
    fault = faults(circuit(4, {17: "PLUS_TWO", 19: "PLUS_TWO"}))[0]
    assert fault.startswith("board.spaces[17]: ")
    assert "round 17 > 19 > 17 for ever" in fault


def test_the_fewest_cards_allowed_are_enough_for_four_seats():
    edition = with_items([item for item in STANDARD.items if item.number % 16 < 5])
    assert faults(edition) == []
    assert all(outcome.winners for outcome in islice(simulate(GAME, edition, 4, 0, {0}), 5))


def test_random_boards_without_a_fault_can_be_played_to_the_end():
    rng, played = Random(2), 0
    plain = [n for n in range(1, 40) if n not in (20, 24, 28, 32)]
    for seed in range(60):
        kinds = {n: rng.choice(["PLUS_TWO", "DICE", "CASTLE", "CARRIAGE"]) for n in plain[::3]}
        roads = {n: (n + 1, rng.randrange(40)) for n in rng.sample(range(39), 3)}
        edition = ring(kinds, roads)
        if not faults(edition):
            played += 1
            assert next(simulate(GAME, edition, 4, seed, {0})).rounds <= edition.round_limit
    assert played >= 10
