"""Which matches may count for the leaderboards."""

from dataclasses import dataclass

from service.settings.fields import one_of, setting


@dataclass(frozen=True)
class RatingSettings:
    rated_matches: str = setting(
        "any",
        one_of("any", "public", "arranged"),
        "Which new matches may be rated: any, only public ones, or only arranged ones.",
    )
