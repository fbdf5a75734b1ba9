"""What entry 1 fixes beyond the edition and the seats: the options and the teams."""

from msgspec import UNSET

from domain.game.options import OptionsText, require_playable, teams_in
from domain.match import effects as fx
from domain.match.draft import Draft


def declare_terms(draft: Draft, options: OptionsText) -> None:
    """Emits nothing for default options and no teams, so that such a match stays in format 1."""
    game, seats = draft.match.game, len(draft.outline.seats)
    require_playable(game, draft.match.setup.edition, seats, options)
    if options is not UNSET:
        draft.emit(fx.OptionsChosen(options))
    if teams := teams_in(game, seats, options):
        draft.emit(fx.TeamsNamed(teams))
