"""What the host of a match may choose."""

from typing import Annotated

from domain.game.vocabulary import Options, between
from domain.games.glamour.faults import MAX_GOAL_POINTS
from domain.games.glamour.state import GlamourSetup
from domain.values import doc


class GlamourOptions(Options, frozen=True):
    """The options of a Glamour match."""

    points_to_win: Annotated[
        Annotated[int, between(1, MAX_GOAL_POINTS)] | None,
        doc("The score that makes the current round the last. Null: the edition's `goalPoints`."),
    ] = None


def points_to_win(setup: GlamourSetup) -> int:
    options: GlamourOptions = setup.options or GlamourOptions()
    return options.points_to_win or setup.edition.goal_points
