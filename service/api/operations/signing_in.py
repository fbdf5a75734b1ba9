from typing import Annotated

import strawberry

from service.api.declaring import Info, argument, root_field
from service.api.types.players import Credentials, Player
from service.usecases import signing_in


@strawberry.type
class Query:
    @root_field(Player | None, "The caller; null if she sent no token.")
    def me(self, info: Info) -> object:
        return signing_in.me(*info.context)


@strawberry.type
class Mutation:
    @root_field(Credentials, "Makes a new player and signs her in.")
    async def create_guest(
        self, info: Info, name: Annotated[str, argument("What other players will see.")]
    ) -> object:
        return await signing_in.create_guest(info.context.app, name)

    @root_field(Credentials, "A fresh token for the calling guest.")
    def renew_token(self, info: Info) -> object:
        return signing_in.renew_token(*info.context)
