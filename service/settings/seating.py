"""How players may come to sit together, and on what terms."""

from dataclasses import dataclass

from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from service.settings.fields import count, one_of, setting


def _widening(text: str) -> float:
    try:
        if 0 < float(text) <= 1000:
            return float(text)
    except ValueError:
        pass
    raise ValueError("must be a number above 0, and at most 1000")


@dataclass(frozen=True)
class Seating:
    rated_matches: str = setting(
        "any",
        one_of("any", "public", "arranged"),
        "Which new matches may be rated: any, only public ones, or only arranged ones.",
    )
    player_matches: str = setting(
        "any",
        one_of("any", "quick", "none"),
        "Which matches players may start themselves: any, quick (only by seeking) or none.",
    )
    words: str = setting(
        "friends",
        one_of("friends", "everywhere", "nowhere"),
        "Where players may write words: friends (in private matches that an invite code or a "
        "service filled), everywhere or nowhere.",
    )
    seek_widening: float = setting(
        0.5, _widening, "How much a seek's range of skill grows each second, in a rating's `mu`."
    )
    fast_seek_seconds: int = setting(
        30 * 60, count, "How long a seek for a clock of under an hour lasts at most."
    )
    slow_seek_seconds: int = setting(7 * 24 * 60 * 60, count, "How long any other seek lasts.")
    max_seeks: int = setting(10, count, "Open seeks for one player.")
    invitations_per_host: int = setting(
        3, count, "Invitations from one host to one player in a day, not counting accepted ones."
    )
    invitations_from_strangers: int = setting(
        10, count, "The same from all hosts together with whom she has never played."
    )

    def require_players_may_create(self) -> None:
        if self.player_matches != "any":
            advice = "Seek one" if self.player_matches == "quick" else "Wait for one to be arranged"
            problem = f"Players can't create matches here. {advice}."
            raise Refusal(Code.FORBIDDEN, problem, reason=Reason.CREATING_OFF)

    def require_players_may_seek(self) -> None:
        if self.player_matches == "none":
            problem = "Players can't seek matches here. Wait for one to be arranged."
            raise Refusal(Code.FORBIDDEN, problem, reason=Reason.SEEKING_OFF)
