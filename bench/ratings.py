"""Ten voidings among 27,000 results, and ratings on a deep page of the leaderboard."""

import argparse
import time
from collections import defaultdict
from datetime import UTC, datetime
from functools import partial
from random import Random

import msgspec
import psutil

from bench.stage import milliseconds, spread, stores
from bench.stored_matches import match_id, player_id
from domain.match.rating import Finish, Rating, Result
from projections.index.ratings import read_rating
from tests.harness import Client, Deployment, Party, eventually
from tests.harness.deployment import FAIRTABLE, ProcessServer
from tests.stores.release import last_release_command

_GAME = "friends-forever"
_PLAYERS = 10_000
_PAGE = f'{{ leaderboard(game: "{_GAME}", after: "9000", first: 100) {{ nodes {{ %s }} }} }}'
_OWN_RATING = f'player {{ rating(game: "{_GAME}") {{ %s }} }}'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=int, default=27_000)
    parser.add_argument("--last-release", action="store_true", help="Measure 1.1 instead.")
    options = parser.parse_args()
    program = last_release_command() if options.last_release else FAIRTABLE
    with stores() as cluster:
        server = cluster.spawn(program=program)
        token = cluster.run("token", "--role", "referee", program=program).stdout.split()[0]
        referee = Client(server, token)
        tables = [Party(server, _GAME, visibility="PUBLIC").play(6) for _ in range(10)]
        for table in tables:
            table.host.command("resign", matchId=table.id)
        eventually(lambda: len(cluster.sql("SELECT 1 FROM index_results")) == len(tables))
        _add_later_results(cluster, options.results)
        if not options.last_release:
            cluster.sql("UPDATE index_ratings SET public_matches = 1, wins = 1")
        cluster.sql("VACUUM ANALYZE")
        for fields in ("points", "points rank"):
            ask = partial(referee.ask, _PAGE % (_OWN_RATING % fields))
            times = spread([milliseconds(ask) for _ in range(5)])
            rated = sum(bool(node["player"]["rating"]) for node in ask()["leaderboard"]["nodes"])
            print(f"`rating {{ {fields} }}` for {rated} players from row 9,000: {times} ms")
        _void(cluster, server, referee, tables)


def _add_later_results(cluster: Deployment, count: int) -> None:
    """Writes them into the index alone, since a voiding reads none of them from the log."""
    ratings: dict[str, Rating] = defaultdict(Rating)
    for player, stored in cluster.sql("SELECT player, rating FROM index_ratings"):
        ratings[player] = read_rating(stored)
    players, rng, now = [*ratings, *map(player_id, range(_PLAYERS))], Random(0), datetime.now(UTC)
    with cluster.connect() as connection, connection.cursor() as cursor:
        with cursor.copy("COPY index_results FROM STDIN") as copy:
            for number in range(count):
                pair = rng.sample(players[: 20 + number], 2)
                finishes = tuple(Finish(p, seat, seat + 1, 0, False) for seat, p in enumerate(pair))
                result = Result(match_id(number), _GAME, now, 2, True, True, finishes)
                result = result.rated_from(ratings)
                ratings |= result.ratings_after
                copy.write_row((result.match_id, "", _GAME, 10**6 + number, _json(result)))
        cursor.execute("DELETE FROM index_ratings")
        columns = "game, group_name, player, points, rating"
        with cursor.copy(f"COPY index_ratings ({columns}) FROM STDIN") as copy:
            for player, rating in ratings.items():
                copy.write_row((_GAME, "", player, rating.points, _json(rating)))


def _void(cluster: Deployment, server: ProcessServer, referee: Client, tables: list[Party]) -> None:
    process = psutil.Process(server.process.pid)
    started, cpu, refused = time.monotonic(), sum(process.cpu_times()[:2]), 0.0
    for table in reversed(tables):
        referee.command("voidResult", "voided", "RefereeInput", matchId=table.id, reason="Fixed")
    while True:
        asked = time.monotonic()
        if "errors" in referee.post("{ myResults { nodes { place } } }").json():
            refused += time.monotonic() - asked
        elif not cluster.sql("SELECT 1 FROM index_reratings"):
            break
        time.sleep(0.2)
    print(
        f"Ten voidings: right after {time.monotonic() - started:.1f} s, with "
        f"{sum(process.cpu_times()[:2]) - cpu:.1f} s of the server's CPU. "
        f"Results were unavailable for {refused:.1f} s."
    )


def _json(value: Rating | Result) -> str:
    return msgspec.json.encode(value).decode()


if __name__ == "__main__":
    main()
