"""Keeps a plug-in's mistakes out of the log, where they would stay for ever."""

import logging

from domain.game.catalogue import is_built_in
from domain.match.aggregate import Match, Step
from domain.match.entry import read_entry
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from projections.copies.snapshots import snapshot_of
from service.matches.plugins.rehearsal import rehearse

logger = logging.getLogger(__name__)


def vetted(before: Match, step: Step) -> Step:
    """The step as every other process will read it. Refuses one that can't be read or shown."""
    game = before.game
    if is_built_in(game):  # Those pass the conformance suite before each release.
        return step
    try:
        entry = read_entry(game, step.entry.link)
        match = before.after(entry)
        snapshot_of(match)
        if any(wait.seat not in match.setup.seats for wait in match.outline.waits):
            raise ValueError("it awaits a seat that the match does not have")
        rehearse(Step(entry, match))
    except Exception as error:
        logger.exception("The game %s made an unfit entry in match %s.", game.id, before.id)
        raise Refusal(
            Code.INTERNAL,
            f"The game {game.name} has a fault, so nothing was stored. Tell the operator.",
            reason=Reason.GAME_FAULTY,
        ) from error
    return Step(entry, match)
