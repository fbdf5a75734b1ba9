"""A move on a 19 by 19 Go board, whose reply lists about 362 moves, against one on 5 by 5."""

import statistics
import time
from functools import partial

from bench.stage import milliseconds, stores
from domain.game.catalogue import Catalogue, installed_games
from tests.examples.go import GO
from tests.harness import Party

MATCHES = 20
MOVES = 6
SELECTION = "legalMoves { __typename notation label textUse } table { ... on GoTable { rows } }"


def turn(table: Party, number: int) -> None:
    """One seat places a stone, and the other fetches her moves."""
    table.players[number % 2].command(
        "play", "entry { version }", matchId=table.id, move=f"{'AE'[number % 2]}{number // 2 + 1}"
    )
    table.players[1 - number % 2].match(table.id, SELECTION)


def main() -> None:
    catalogue = Catalogue([*installed_games().every_version, GO])
    with stores() as deployment:
        server = deployment.serve(wiring={"catalogue": catalogue})
        for size in (5, 19):
            terms = {"options": {"size": size}, "firstSeat": 0, "bank": {"seconds": 3600}}
            tables = [Party(server, "go", **terms) for _ in range(MATCHES)]
            started = time.process_time()
            taken = [
                milliseconds(partial(turn, table, number))
                for number in range(MOVES)
                for table in tables
            ]
            cpu = (time.process_time() - started) * 1000 / len(taken)
            print(
                f"Up to {size**2 + 1} legal moves: a move and the rival's view take "
                f"{statistics.median(taken):.1f} ms, and {cpu:.1f} ms of CPU with the client's"
            )


if __name__ == "__main__":
    main()
