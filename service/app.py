"""All that a use case may reach."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from domain.game.catalogue import Catalogue
from domain.game.chance import Seed
from domain.streams.server_secret import ServerSecret
from projections.copies.streams import StreamCopies
from projections.lists.store import ListStore
from projections.redis.keyspace import Keyspace
from projections.redis.signals import Signals
from service.limits.rates import Rates
from service.limits.shedding import CommandsInFlight
from service.matches.editions import Editions
from service.matches.feeds import Feeds
from service.matches.reader import Reader
from service.matches.writer import Writer
from service.players.auth.authenticator import Authenticator
from service.players.keys import Keys
from service.players.registry import Players
from service.players.subscriptions import Subscriptions
from service.players.texts import Texts
from service.settings import Settings
from service.store.database import Database
from service.store.log import Log
from service.store.streams import Streams


@dataclass(frozen=True, slots=True, eq=False)
class App:
    settings: Settings
    now: Callable[[], datetime]
    new_seed: Callable[[], Seed]
    catalogue: Catalogue
    editions: Editions
    secret: ServerSecret
    keys: Keys
    database: Database
    log: Log
    keyspace: Keyspace
    copies: StreamCopies
    lists: ListStore
    signals: Signals
    streams: Streams
    texts: Texts
    players: Players
    authenticator: Authenticator
    rates: Rates
    subscriptions: Subscriptions
    reader: Reader
    feeds: Feeds
    writer: Writer
    in_flight: CommandsInFlight
