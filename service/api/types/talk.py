from datetime import datetime

import strawberry

from service.api.fields import field


@strawberry.type(description="Something friendly that a player can say.")
class Phrase:
    key: str = field("What to send to `say`. It never changes, so a client can translate by it.")
    text: str = field("The phrase in English.")


@strawberry.type(description="A phrase that a player said in a match.")
class Said:
    seat: int = field("The speaker's seat.")
    phrase: Phrase = field("What she said.")
    at: datetime = field("When she said it.")
