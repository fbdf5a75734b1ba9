"""How good a position is for the accomplice, in the game's own points."""

import math
from collections import Counter

from tests.cheating import ACCOMPLICE, HONEST

WIN = 100
_GEMS_FOR_FINISHING = 3
_SPACES_OF_A_CLEAR_LEAD = 8
_WORTH_OF_A_COLOUR = (0, 0.5, 1.5, 4, 10)
"""By how many types of card she owns in it."""


def credit(game, setup, state):
    """1 for her win, and a half for a shared one."""
    places = game.places(setup, state, [HONEST, ACCOMPLICE])
    return 0.5 if places[HONEST] == places[ACCOMPLICE] else float(places[ACCOMPLICE] == 1)


def worth(position):
    game, setup, state = position.origin.game, position.origin.setup, position.state
    scores = game.scores(setup, state)
    lead = scores[ACCOMPLICE] - scores[HONEST]
    if not position.awaited:
        return lead + WIN * (2 * credit(game, setup, state) - 1)
    return lead + _PROSPECTS[game.id](setup.edition, state)


def _in_the_race(edition, state):
    ahead = state.spaces[ACCOMPLICE] - state.spaces[HONEST]
    return _GEMS_FOR_FINISHING * math.tanh(ahead / _SPACES_OF_A_CLEAR_LEAD)


def _in_the_wardrobes(edition, state):
    def collected(princess):
        cards = (edition.items[number] for number in (*princess.outfit, *princess.hand))
        colours = Counter(colour for _, colour in {(c.item_type, c.colour) for c in cards})
        return sum(_WORTH_OF_A_COLOUR[types] for types in colours.values())

    return collected(state.princesses[ACCOMPLICE]) - collected(state.princesses[HONEST])


_PROSPECTS = {"friends-forever": _in_the_race, "glamour": _in_the_wardrobes}
