"""Everything that one viewer can ask of one version of a match."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from domain.game.audience import Viewer
from domain.game.chance import Seed
from domain.match.aggregate import Match, Step
from domain.match.commands import Play
from domain.match.deciding import decide
from domain.match.entry import Request
from domain.match.visible import see_entry, see_table
from domain.testing.local_match import player_in
from domain.values.errors import Code, Refusal
from domain.values.personal_text import PersonalText

NONSENSE = "no such move"


class Refused(NamedTuple):
    code: Code
    rule: str | None
    message: str


def answer_to(
    match: Match, seed: Seed, seat: int | None, notation: str, text: PersonalText | None = None
) -> Refused | None:
    """Tries a move without keeping it. None if it would be accepted."""
    player = "spectator" if seat is None else player_in(seat)
    try:
        decide(match, Request(Play(notation, text), match.outline.at, player), seed)
    except Refusal as refusal:
        return Refused(refusal.code, refusal.rule, refusal.message)
    return None


def view(step: Step, seed: Seed, seat: int | None) -> dict[str, object]:
    """Each part under its name. Hashes are left out: their salts make them say nothing."""
    match, setup = step.match, step.match.setup
    seen = see_entry(step.entry, Viewer(seat))
    moves = (*match.legal_moves(seat), *match.optional_moves(seat))
    started = match.state is not None
    return {
        "the entry's move": (seen.seat, seen.by, seen.at, seen.move, seen.text),
        "the move's label": seen.move and (seen.move.notation, seen.move.label(setup)),
        "the entry's effects": seen.effects,
        "the effects' sentences": [effect.describe(setup) for effect in seen.effects],
        "the table": see_table(match, Viewer(seat)),
        "the legal moves": [(move, move.notation, move.label(setup)) for move in moves],
        "the prompt for an open move": match.open_move_prompt(seat),
        "the scores": started and list(match.game.scores(setup, match.state)),
        "the outline": replace(match.outline, hash="", main_draws=0, optional_draws=0),
        "the answer to a wrong move": answer_to(match, seed, seat, NONSENSE),
    }


def objections(match: Match, seat: int, notations: Iterable[str]) -> dict[str, object]:
    """The game's part of a refusal. The rest comes from the legal moves and the outline."""
    return {
        f"the answer to `{notation}`": match.game.objection(
            match.setup, match.state, seat, notation
        )
        for notation in notations
    }
