from datetime import datetime

import strawberry

from service.api.fields import field, resolved
from service.api.types.players import Player
from service.views.bans import BanView


async def _reason(root: BanView) -> str | None:
    return await root.reason()


@strawberry.type(description="A ban that is in force.")
class Ban:
    at: datetime = field("When it began.")
    until: datetime | None = field("When it runs out; null if it has no end.")
    by: Player = field("The admin or service that banned her.")
    reason: str | None = resolved(_reason, "Why.")


@strawberry.type(description="A ban as the banned player sees it.")
class OwnBan:
    at: datetime = field("When it began.")
    until: datetime | None = field("When it runs out; null if it has no end.")
    reason: str | None = resolved(_reason, "Why.")
