"""Tables with bots and clocks, on servers whose time can jump."""

from datetime import UTC, datetime, timedelta

from domain.game.catalogue import Catalogue, installed_games
from projections.redis.keyspace import Keyspace
from tests.domain.match.bids import Bids, State
from tests.harness import Party, eventually

ENTRIES = "entries(first: 500) { nodes { version at by seat text effects { __typename } } }"
NO_OUTAGES = {"shortest_outage_seconds": 10**9}
"""So that a jump in time is only time passing."""


class ShortBids(Bids):
    """A plug-in of two rounds, in which every seat decides at once."""

    def initial_state(self, setup):
        return State((0,) * len(setup.seats), 2)


def hosting(game):
    return Catalogue([*installed_games().every_version, game])


WITH_BIDS = hosting(ShortBids())


class Time:
    """The real time, which a test can put forward. `looks` grows while a server is at work."""

    def __init__(self):
        self._ahead = timedelta()
        self.looks = 0

    def __call__(self):
        self.looks += 1
        return datetime.now(UTC) + self._ahead

    def jump(self, seconds):
        self._ahead += timedelta(seconds=seconds)


def serve(deployment, time=None, catalogue=WITH_BIDS, **settings):
    return deployment.serve(wiring={"now": time or Time(), "catalogue": catalogue}, **settings)


def with_bots(server, game="friends-forever", seats=4, **options):
    table = Party(server, game, seats, present=1, **options)
    for _ in range(seats - 1):
        table.host.command("addBot", matchId=table.id)
    return table


def her_turn_or_the_end(table):
    def look():
        view = table.host.match(table.id)
        return view if view["legalMoves"] or view["status"] != "PLAYING" else None

    return eventually(look)


def play_among_bots(table):
    """The host plays to the end. Returns the last status."""
    while (view := her_turn_or_the_end(table))["status"] == "PLAYING":
        table.host.command("play", **table.choose(table.host) | _plain_bid(view))
    return view["status"]


def _plain_bid(view):
    """In Bids, another move could meet a bot's `speak`, which makes a seen version stale."""
    is_bids = view["legalMoves"][0]["notation"] == "bid 0"
    return {"move": "bid 0", "text": None, "seenVersion": None} if is_bids else {}


def bid(table, *amounts):
    """Plays Bids to the end, each seat bidding its amount in every round. None sits it out."""
    for _ in range(2):
        for player, amount in zip(table.players, amounts, strict=True):
            if amount is not None:
                player.command("play", "entry { version }", matchId=table.id, move=f"bid {amount}")
        if None in amounts:
            her_turn_or_the_end(table)
    return table


def entries(table, by=None):
    nodes = table.host.match(table.id, ENTRIES)["entries"]["nodes"]
    return [node for node in nodes if by in (None, node["by"])]


def seats(table, field):
    return [seat[field] for seat in table.host.match(table.id, f"seats {{ {field} }}")["seats"]]


def deadline(table):
    return min(datetime.fromisoformat(time) for time in seats(table, "deadline") if time)


def status(table):
    return table.host.match(table.id, "status")["status"]


def flush(server):
    server.call(server.app[Keyspace].redis.flushdb())
