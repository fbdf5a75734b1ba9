"""Plays one match against bots, with random moves, and keeps its receipts and its record."""

import argparse
import asyncio
import random
from pathlib import Path

from fairtable_client import ApiError, Client, LiveMatch

SEATS = 3
# A bot came first. If the decision is still ours, it is offered again.
OVERTAKEN = ("STALE_VERSION", "NOT_YOUR_TURN", "WRONG_STATUS", "ILLEGAL_MOVE")
RECORD = "query ($id: ID!) { match(id: $id) { record } }"


async def play(match: LiveMatch) -> None:
    async for moves in match.turns():
        move = random.choice(moves)
        try:
            await match.play(move, text="To see a comet" if move["textUse"] == "REQUIRED" else None)
        except ApiError as error:
            if error.code not in OVERTAKEN:
                raise


async def narrate(match: LiveMatch) -> None:
    with Path("receipts.txt").open("w") as receipts:  # noqa: ASYNC230
        async for entry in match.entries():
            print(entry["receipt"], file=receipts, flush=True)
            print(f"{entry['version']}.", *(effect["text"] for effect in entry["effects"]))


async def play_a_match(url: str, game: str) -> str:
    async with Client(url) as client:
        await client.sign_in_as_guest("Python")
        match = await client.create_match(game=game, seats=SEATS, signed=False)
        print(f"Match {match.id}, with the seed commitment {match.view['seedCommitment']}")
        for _ in range(SEATS - 1):
            await match.add_bot()
        await asyncio.gather(play(match), narrate(match))
        for standing in match.view["standings"]:
            print("Place {place}: seat {seat}, with {score}".format(**standing))
        return (await client.request(RECORD, {"id": match.id}))["match"]["record"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--game", default="friends-forever")
    options = parser.parse_args()
    record = asyncio.run(play_a_match(options.url, options.game))
    Path("record.json").write_text(record, encoding="utf-8")
