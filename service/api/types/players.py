from datetime import datetime

import strawberry

from domain.match.commands import ForfeitReason
from domain.match.signed.state import OpeningStep
from service.api.fields import field, resolved
from service.api.mirrors import mirror
from service.api.types.shared import Character
from service.views.players import PlayerView

mirror(OpeningStep)


def _name(root: PlayerView) -> object:
    return root.name()


@strawberry.type(description="A person or a bot.")
class Player:
    id: strawberry.ID = field("Our own id for the player.")
    name: str | None = resolved(
        _name,
        "The name that she gave. Null once she is erased. Where only her id led to her (`player`, "
        "blocks and `invitee`), it is for herself, officials, and those who have sat in a match "
        "with her and whom she has not blocked.",
    )
    tag: str = field(
        "Six symbols that tell namesakes apart. It never changes, and is safe to show."
    )
    is_bot: bool = field("Whether the server plays for this player.")


@strawberry.type(
    description="Send `token` as `Authorization: Bearer <token>`. On a WebSocket, send that value "
    "as `authorization` in the connection_init payload."
)
class Credentials:
    token: str = field("The bearer token.")
    expires_at: datetime = field("When the token stops working. Renew it before then.")
    player: Player = field("Whom the token signs in.")


@strawberry.type(description="A player's words are gone, and her tokens have ended.")
class Erasure:
    player_id: strawberry.ID = field("The id under which her matches still know her.")
    erased_at: datetime = field("When she was first erased.")


@strawberry.type(description="One player's place in a match.")
class Seat:
    index: int = field("The seat's number, counted from 0.")
    player: Player | None = field("Who sits here; null while the seat is free.")
    character: Character | None = field("The figure that this seat plays, if the game has them.")
    team: int | None = field("The number of the seat's team, from 0; null if it plays alone.")
    reserved: bool = field("Whether a rematch or an invitation keeps this free seat for a player.")
    invitee: Player | None = field("Whom the host has invited to this seat, until she answers.")
    added_entropy: bool = field("Whether the player has stirred the match's randomness.")
    away: bool = field("Whether a bot keeps the seat until its player returns.")
    resigned: bool = field(
        "Whether the player resigned. If the match goes on, a bot plays for her."
    )
    forfeited: ForfeitReason | None = field("Why the player lost her seat, if she did.")
    deadline: datetime | None = field(
        "When the time for this seat's move or `openingStep` runs out; null if no clock runs."
    )
    bank_millis: int | None = field("What is left of her bank, as of this version.")
    missed_opening: bool = field("Whether the match was abandoned because she didn't come.")
    signs: bool = field("Whether the player signs her moves and gives shares.")
    opening_step: OpeningStep | None = field(
        "What the start needs from this signer now, if anything."
    )
    seated_version: int | None = field("The version at which a signer sat down.")
    public_key: str | None = field("A signer's Ed25519 key in hexadecimal, once she has committed.")
    anchor: str | None = field("The SHA-256 of her first share, once she has committed.")
    nonce: str | None = field("The random value that she committed with, if any.")
    shares_used: int = field("How many of her shares were given or skipped.")
    next_share: int | None = field(
        "The number of her next share; null if she doesn't sign or her chain is used up. A share "
        "gives away all before it, so check this against the entries."
    )
