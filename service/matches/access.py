"""Who may see a match, and as which viewer."""

from typing import NamedTuple

from domain.game.audience import SPECTATOR, WHOLE_TRUTH, Viewer
from domain.match.aggregate import Match
from domain.match.commands import Visibility
from domain.match.outline import Outline
from domain.match.visible import withheld_texts
from domain.values.errors import Code, Refusal
from domain.values.personal_text import PersonalText
from domain.values.reasons import Reason
from service.players.auth.caller import Caller


class Access(NamedTuple):
    """What a caller may see of a match. Callers with equal access share one view."""

    player: str | None = None
    """The caller's id, if the caller is one of the match's players."""
    referee: str | None = None
    """The caller's id, if the caller is a referee without a seat."""
    borrowed_viewer: Viewer | None = None
    withheld: frozenset[PersonalText] = frozenset()
    is_service: bool = False
    """A spectator to whom no match is private."""
    groups: frozenset[str] = frozenset()
    """The groups that the referee is limited to, if any."""

    @property
    def reads_words(self) -> bool:
        """Whether the caller may read what was written in the match. A spectator never may."""
        return self.player is not None or self.referee is not None

    def viewer(self, outline: Outline) -> Viewer:
        if self.borrowed_viewer is not None:
            return self.borrowed_viewer
        return SPECTATOR if self.player is None else Viewer(outline.seat_of(self.player))


def own_access(outline: Outline, caller: Caller) -> Access:
    """What the caller may see of the match. Raises if that is nothing."""
    player = caller.require_player()
    if outline.seat_of(player) is not None:
        return Access(player=player)
    if caller.referees(outline.group):
        return Access(referee=player, groups=caller.groups)
    if caller.is_service:
        return Access(is_service=True)
    require_open_to(outline, player)
    return Access()


def outside_her_groups() -> Refusal:
    return Refusal(Code.FORBIDDEN, "This match is in none of your groups. Ask its referee.")


def may_see(outline: Outline, caller: Caller) -> bool:
    try:
        own_access(outline, caller)
    except Refusal:
        return False
    return True


def present_access(latest: Outline, caller: Caller, viewed: Access | None) -> Access:
    """The access for a field that describes the present, such as a match's disputes.

    It is the lesser of the caller's access now and the view's: the caller may have lost a seat, or
    taken one while other spectators share that view.
    """
    own = own_access(latest, caller)
    return own if viewed is None or viewed.player or viewed.referee else Access()


def is_open_to(outline: Outline, player: str) -> bool:
    """Whether the caller may watch or join without an invite code."""
    is_expected = any(seat.reserved_for == player for seat in outline.seats)
    return is_expected or outline.opened.visibility is Visibility.PUBLIC


def require_open_to(outline: Outline, player: str) -> None:
    if is_open_to(outline, player):
        return
    if player in outline.removed:
        raise Refusal(
            Code.FORBIDDEN,
            "The host removed you from this match. Join another.",
            reason=Reason.REMOVED_BY_HOST,
        )
    raise Refusal(
        Code.FORBIDDEN,
        "This match is private. Join it with its invite code.",
        reason=Reason.MATCH_PRIVATE,
    )


def borrowed_access(latest: Match, own: Access, as_seat: int | None, whole_truth: bool) -> Access:
    """Access as another viewer. Only a referee may have it before the match is over."""
    outline = latest.outline
    if as_seat is not None and whole_truth:
        raise Refusal(
            Code.BAD_INPUT,
            "Give `asSeat` or `wholeTruth`, not both.",
            reason=Reason.VALUE_UNWANTED,
            field="wholeTruth",
        )
    if as_seat is not None and as_seat not in latest.setup.seats:
        last = len(outline.seats) - 1
        raise Refusal(
            Code.BAD_INPUT,
            f"There is no seat {as_seat}. Choose from 0 to {last}.",
            reason=Reason.OUT_OF_RANGE,
            field="asSeat",
        )
    own_viewer = own.viewer(outline)
    if not whole_truth and as_seat in (None, own_viewer.seat):
        return own
    if not outline.is_over and own.referee is None:
        raise Refusal(
            Code.FORBIDDEN,
            "Other seats' views open when the match is over. Use your own for now.",
            reason=Reason.VIEW_SECRET,
        )
    withheld = withheld_texts(latest, WHOLE_TRUTH if own.referee else own_viewer)
    viewer = WHOLE_TRUTH if whole_truth else Viewer(as_seat)
    return own._replace(borrowed_viewer=viewer, withheld=withheld)
