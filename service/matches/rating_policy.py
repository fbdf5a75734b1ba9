"""Whether a new match is rated, by its creator's wish and the operator's policy."""

from dataclasses import dataclass
from typing import TypeVar

from msgspec import UNSET
from msgspec.structs import replace

from domain.match.commands import CreateMatch, Visibility
from domain.values.errors import Code, Refusal
from service.settings.rating import RatingSettings
from service.store.upgrade import Upgrade

CreateT = TypeVar("CreateT", bound=CreateMatch)


@dataclass(frozen=True)
class RatingPolicy:
    settings: RatingSettings
    upgrade: Upgrade

    async def applied(self, command: CreateT, rated: bool | None) -> CreateT:
        """None leaves it to the policy. Only an unrated match says so in its log."""
        is_allowed = self.settings.rated_matches == "any" or command.visibility is Visibility.PUBLIC
        if rated and not is_allowed:
            message = "This server rates only public matches. Make it PUBLIC, or leave `rated` out."
            raise Refusal(Code.FORBIDDEN, message, field="rated")
        if rated is None:
            rated = is_allowed or not await self.upgrade.is_finished()
        return replace(command, rated=UNSET if rated else False)
