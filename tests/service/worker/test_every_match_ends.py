"""Players do anything or nothing on a real server. Every match ends, and a rebuild agrees."""

from contextlib import suppress
from random import Random
from types import SimpleNamespace

from service.worker.indexer import Indexer
from tests.examples.tandem import TANDEM
from tests.harness import ApiError, Party, eventually
from tests.harness.desk import delete_me
from tests.harness.sittings import NO_OUTAGES, Time, flush, hosting, serve
from tests.service.usecases.test_refereeing import abandon, forfeit, void

SEATS = {"friends-forever": (2, 3), "glamour": (2, 3), "wishes": (3, 4), TANDEM.id: (4,)}
MATCHES = 12
IDLE_SECONDS = 600
BOARD = """query($game: ID!) {
    leaderboard(game: $game) { nodes { rank player { id } mu sigma matchCount winCount } } }"""
RESULTS = """query($id: ID!) {
    results(playerId: $id) { nodes { matchId place rated pointsBefore pointsAfter } } }"""


def seat_some(rng, players, game):
    company = rng.sample(players, rng.choice(SEATS[game]))
    clock = rng.choice([None, 60]) if game == "wishes" else None  # Bots finish it soonest.
    terms = {"game": game, "seats": len(company), "clockSeconds": clock, "visibility": "PUBLIC"}
    created = company[0].command("createMatch", **terms)["match"]
    for player in company[1:]:
        player.command("joinMatch", inviteCode=created["inviteCode"])
    return SimpleNamespace(id=created["matchId"], players=company, rng=rng)


def do_something(rng, table, referee):
    def move():
        for seat in referee.match(table.id, "waitingFor")["waitingFor"]:
            if (player := table.players[seat]).match(table.id)["legalMoves"]:
                player.command("play", **Party.choose(table, player))

    actions = {
        move: 40,
        lambda: rng.choice(table.players).command("resign", matchId=table.id): 3,
        lambda: forfeit(referee, table, rng.randrange(len(table.players))): 1,
        lambda: void(referee, table): 0.5,
        lambda: abandon(referee, table): 0.2,
    }
    with suppress(ApiError, IndexError):  # A bot may have ended the match meanwhile.
        rng.choices([*actions], [*actions.values()])[0]()


def test_every_started_match_ends_with_the_same_ratings_after_a_rebuild(embedded):
    rng, time = Random(14), Time()
    server = serve(embedded, time, hosting(TANDEM), idle_seconds=IDLE_SECONDS, **NO_OUTAGES)
    players, referee = [server.guest() for _ in range(8)], server.with_role("referee")
    # Chance may end all of a game's other matches at their start, which puts nobody on its board.
    for game, seats in SEATS.items():
        Party(server, game, seats[0], visibility="PUBLIC").finish()
    tables = [seat_some(rng, players, [*SEATS][number % 4]) for number in range(MATCHES)]
    for _ in range(MATCHES * 8):
        do_something(rng, rng.choice(tables), referee)
    delete_me(players.pop())

    def all_have_ended():
        time.jump(IDLE_SECONDS)
        return all(referee.match(one.id, "status")["status"] != "PLAYING" for one in tables)

    def standings():
        with suppress(ApiError):  # The lists are being rebuilt.
            boards = [referee.ask(BOARD, game=game)["leaderboard"]["nodes"] for game in SEATS]
            return boards, [referee.ask(RESULTS, id=player.id) for player in players]

    eventually(all_have_ended, seconds=120)
    assert all(referee.match(table.id, "audit { ok }")["audit"]["ok"] for table in tables)
    boards, _ = live = eventually(standings)
    assert all(boards)
    server.call(server.app[Indexer].start_afresh())
    flush(server)
    assert eventually(standings) == live
