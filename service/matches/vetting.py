"""Keeps a plug-in's mistakes out of the log, where the follower could never get past one."""

import logging

from domain.game.catalogue import is_built_in
from domain.match.aggregate import Match, Step
from domain.match.entry import read_entry
from domain.values.errors import Code, Refusal
from projections.copies.snapshots import snapshot_of

logger = logging.getLogger(__name__)


def vetted(before: Match, step: Step) -> Step:
    """The step as every other process will read it. Raises a `Refusal` if they could not."""
    game = before.game
    if is_built_in(game):  # Those pass the conformance suite before each release.
        return step
    try:
        entry = read_entry(game, step.entry.link)
        match = before.after(entry)
        snapshot_of(match)
        if any(wait.seat not in match.setup.seats for wait in match.outline.waits):
            raise ValueError("it awaits a seat that the match does not have")
    except Exception as error:
        logger.exception("The game %s made an unfit entry in match %s.", game.id, before.id)
        raise Refusal(
            Code.INTERNAL,
            f"The game {game.name} has a fault, so nothing was stored. Tell the operator.",
        ) from error
    return Step(entry, match)
