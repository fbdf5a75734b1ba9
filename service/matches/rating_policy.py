"""Whether a new match is rated, by its creator's wish and the operator's policy."""

from dataclasses import dataclass
from typing import TypeVar

from msgspec import UNSET
from msgspec.structs import replace

from domain.match.commands import ArrangeMatch, CreateMatch, Visibility
from domain.values.errors import Code, Refusal
from service.settings.seating import Seating

CreateT = TypeVar("CreateT", bound=CreateMatch)


@dataclass(frozen=True)
class RatingPolicy:
    settings: Seating

    def applied(self, command: CreateT, rated: bool | None) -> CreateT:
        """Marks the command as unrated where needed.

        With a `rated` of None, a public or arranged match is rated if the policy allows it.
        """
        objection = self._objection_to_rating(command)
        if rated and objection:
            raise Refusal(Code.FORBIDDEN, objection, field="rated")
        if rated is None:
            is_usual = command.visibility is Visibility.PUBLIC or isinstance(command, ArrangeMatch)
            rated = is_usual and not objection
        return replace(command, rated=UNSET if rated else False)

    def repeated(self, command: CreateT) -> CreateT:
        """The terms of an earlier match, which stay rated only if the policy still allows it."""
        return replace(command, rated=False) if self._objection_to_rating(command) else command

    def _objection_to_rating(self, command: CreateMatch) -> str | None:
        policy = self.settings.rated_matches
        if policy == "public" and command.visibility is not Visibility.PUBLIC:
            return "This server rates only public matches. Make it PUBLIC, or leave `rated` out."
        if policy == "arranged" and not isinstance(command, ArrangeMatch):
            return "This server rates only arranged matches. Leave `rated` out."
        return None
