from datetime import datetime
from typing import Annotated

import strawberry

from service.api.declaring import Info, argument, field, root_field
from service.usecases import erasing


@strawberry.type(description="A player's words are gone, and her tokens have ended.")
class Erasure:
    player_id: strawberry.ID = field("The id under which her matches still know her.")
    erased_at: datetime = field("When she was first erased.")


@strawberry.type
class Mutation:
    @root_field(
        Erasure,
        "Erases the caller's name and all that she wrote, and ends her tokens, for good. Her "
        "matches stay, and still verify.",
    )
    async def delete_me(self, info: Info) -> object:
        return await erasing.delete_me(*info.context)

    @root_field(Erasure, "For admins: does what `deleteMe` does, to any player. Safe to repeat.")
    async def erase_player(
        self, info: Info, id: Annotated[strawberry.ID, argument("The player's id.")]
    ) -> object:
        return await erasing.erase_player(*info.context, id)
