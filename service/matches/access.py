"""Who may see a match, and through whose eyes."""

from typing import NamedTuple

from domain.game.audience import SPECTATOR, WHOLE_TRUTH, Viewer
from domain.match.aggregate import Match
from domain.match.commands import Visibility
from domain.match.outline import Outline
from domain.match.visible import withheld_texts
from domain.values.errors import Code, Refusal
from domain.values.personal_text import PersonalText
from service.players.auth.caller import Caller, Role


class Sight(NamedTuple):
    """All that a view depends on besides the match. Equal sights share one view."""

    player: str | None = None
    """The caller, if she is one of the match's players."""
    referee: str | None = None
    """The caller, if she is a referee without a seat."""
    borrowed_eyes: Viewer | None = None
    withheld: frozenset[PersonalText] = frozenset()

    def eyes(self, outline: Outline) -> Viewer:
        if self.borrowed_eyes is not None:
            return self.borrowed_eyes
        return SPECTATOR if self.player is None else Viewer(outline.seat_of(self.player))


def own_sight(outline: Outline, caller: Caller) -> Sight:
    """Raises unless the caller may see the match."""
    player = caller.require_player()
    if outline.seat_of(player) is not None:
        return Sight(player=player)
    if Role.REFEREE in caller.roles:
        return Sight(referee=player)
    require_open_to(outline, player)
    return Sight()


def may_see(outline: Outline, caller: Caller) -> bool:
    try:
        own_sight(outline, caller)
    except Refusal:
        return False
    return True


def present_sight(latest: Outline, caller: Caller, viewed: Sight | None) -> Sight:
    """For what a view tells of the present: no more than she may see now, nor than the view may.

    She may have lost her seat since the view's version. Or she may have taken one, while other
    spectators share that view.
    """
    own = own_sight(latest, caller)
    return own if viewed is None or viewed.player or viewed.referee else Sight()


def is_open_to(outline: Outline, player: str) -> bool:
    """Whether she may watch or join without an invite code."""
    is_expected = any(seat.reserved_for == player for seat in outline.seats)
    return is_expected or outline.opened.visibility is Visibility.PUBLIC


def require_open_to(outline: Outline, player: str) -> None:
    if is_open_to(outline, player):
        return
    if player in outline.removed:
        raise Refusal(Code.FORBIDDEN, "The host removed you from this match. Join another.")
    raise Refusal(Code.FORBIDDEN, "This match is private. Join it with its invite code.")


def borrowed_sight(latest: Match, own: Sight, as_seat: int | None, whole_truth: bool) -> Sight:
    """Other eyes, for anyone once the match is over. Before that only for a referee."""
    outline = latest.outline
    if as_seat is not None and whole_truth:
        raise Refusal(Code.BAD_INPUT, "Give `asSeat` or `wholeTruth`, not both.")
    if as_seat is not None and as_seat not in latest.setup.seats:
        last = len(outline.seats) - 1
        raise Refusal(Code.BAD_INPUT, f"There is no seat {as_seat}. Choose from 0 to {last}.")
    own_eyes = own.eyes(outline)
    if not whole_truth and as_seat in (None, own_eyes.seat):
        return own
    if not outline.is_over and own.referee is None:
        raise Refusal(
            Code.FORBIDDEN, "Other seats' views open when the match is over. Use your own for now."
        )
    withheld = withheld_texts(latest, WHOLE_TRUTH if own.referee else own_eyes)
    eyes = WHOLE_TRUTH if whole_truth else Viewer(as_seat)
    return own._replace(borrowed_eyes=eyes, withheld=withheld)
