from datetime import datetime

import strawberry

from domain.match.commands import Actor
from service.api.fields import field, resolved
from service.api.types.players import Player
from service.api.types.shared import Effect, Move
from service.views.entries import EntryView


def _text(root: EntryView) -> object:
    return root.text()


@strawberry.type(description="One accepted command and all that it caused.")
class Entry:
    version: int = field("The entry's place in the match's log, from 1.")
    at: datetime = field("When the server accepted the command.")
    by: Actor = field("Who caused the entry.")
    seat: int | None = field("The seat that acted, or that a bot or the clock acted for.")
    referee: Player | None = field("Who ruled, in an entry by REFEREE.")
    move: Move | None = field("Null if the entry is no move, or the caller may not see it.")
    text: str | None = resolved(
        _text,
        "The player's own words, sent with the move, unless they are erased or hidden from the "
        "caller. In an entry by REFEREE it is the reason. Spectators get neither. "
        "Show it as text only.",
    )
    effects: list[Effect] = field("What followed, in order, as far as the caller may see it.")
    public_effects: str | None = field(
        "In a signed match, the effects that a spectator may see, as canonical JSON. A client "
        "works out `publicDigest` from these very bytes. Null in other matches."
    )
    hash: str = field("The entry's link in the match's hash chain.")
    receipt: str = field(
        "A compact JWS on the match id, the seed commitment, the entry's version, hash and time, "
        "and what the caller may see of it: its seat, its move, its entropy's digest and digests "
        "of its effects and of the public ones. Keep it: it proves what you were told."
    )
