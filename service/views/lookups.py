from dataclasses import dataclass

from domain.streams.server_secret import ServerSecret
from service.matches.editions import Editions
from service.matches.receipts import Receipts
from service.matches.words import Words
from service.players.acquaintance import Acquaintance
from service.players.known import KnownPlayers
from service.players.texts import Texts


@dataclass(frozen=True)
class Lookups:
    """What a view looks up when a field is asked for: names, words, receipts and invite codes."""

    players: KnownPlayers
    texts: Texts
    receipts: Receipts
    secret: ServerSecret
    editions: Editions
    words: Words
    acquaintance: Acquaintance
