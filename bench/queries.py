"""Match queries a second, against stock Strawberry on the same schema, stores and match."""

import sys

from bench.stage import load, spread, stores
from tests.harness import Party

ROUNDS = 3


def main() -> None:
    with stores() as deployment:
        ours = deployment.spawn()
        stock = deployment.spawn(program=[sys.executable, "-m", "bench.stock_server"])
        table = Party(ours, seats=4).play(20)
        asked = {"token": table.mover.token, "matchId": table.id, "seconds": 3}
        for title, names in (("Table and legal moves", False), ("With the players' names", True)):
            pairs = []
            for _ in range(ROUNDS):
                pair = [load("queries", url=one.url, names=names, **asked) for one in (ours, stock)]
                if pair[0]["answer"] != pair[1]["answer"]:
                    sys.exit("The two servers gave different answers.")
                pairs.append([result["rate"] for result in pair])
            rates = [spread(rates) for rates in zip(*pairs, strict=True)]
            ratio = spread([fast / slow for fast, slow in pairs], 2)
            print(f"{title}: Fairtable {rates[0]}/s, stock {rates[1]}/s, ratio {ratio}")


if __name__ == "__main__":
    main()
