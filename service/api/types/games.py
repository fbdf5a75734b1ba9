import strawberry
from strawberry.scalars import JSON

from service.api.fields import field
from service.api.types.shared import Character, Edition


@strawberry.type(description="An edition that new matches can be played with.")
class OfferedEdition:
    key: str = field("What to pass as `edition` to `createMatch`.")
    hash: str = field("The SHA-256 of the edition's canonical JSON.")
    content: Edition = field("The board and the cards.")


@strawberry.type(description="A game that this server hosts.")
class Game:
    id: strawberry.ID = field("`friends-forever`, `glamour`, `wishes`, or a plug-in's id.")
    name: str = field("The name to show.")
    min_seats: int = field("The fewest seats that a match can have.")
    max_seats: int = field("The most seats that a match can have.")
    characters: list[Character] = field("The figures that seats play. Some games have none.")
    options_schema: JSON | None = field(
        "The JSON Schema of a match's `options`; null if the game has none."
    )
