"""Runs a Swiss tournament for a club of twelve, with a service's token in $SERVICE_TOKEN."""

import argparse
import asyncio
import os
import random
from collections import Counter

from fairtable_client import Client

CLUB = ["Ada", "Bea", "Cleo", "Dina", "Eve", "Fay", "Gia", "Hana", "Ida", "Jo", "Kim", "Lena"]
TERMS = {"game": "friends-forever", "clock_seconds": 60}
SEATS = "query ($id: ID!) { match(id: $id) { status seats { openingStep player { id } } } }"


class Tournament:
    def __init__(self, service, group, names, patience):
        self.service, self.group, self.names, self.patience = service, group, names, patience
        self.notices = service.notices(kinds=["MATCH_FINISHED", "MATCH_ABANDONED", "RESULT_VOIDED"])
        self.results = {}  # The points that each board gave, by its reference.
        self.voided, self.withdrawn, self.met = set(), set(), set()

    def points(self):
        total = Counter(dict.fromkeys(self.names, 0))
        for reference in self.results.keys() - self.voided:
            total.update(self.results[reference])
        return total

    def pairings(self, waiting):
        """Neighbours in the standings who have not met. The bye is a rival, called None."""
        if not waiting:
            return []
        first, *others = waiting
        for rival in others:
            if frozenset((first, rival)) not in self.met:
                rest = self.pairings([other for other in others if other != rival])
                if rest is not None:
                    return [(first, rival), *rest]
        return None

    async def play_round(self, number):
        ranked = [player for player, _ in self.points().most_common()]
        present = [player for player in ranked if player not in self.withdrawn]
        pairs = self.pairings(present + [None] * (len(present) % 2))
        if pairs is None:
            raise SystemExit(f"Round {number} can't be paired without a second meeting.")
        boards = {f"round-{number}-board-{n}": pair for n, pair in enumerate(pairs, start=1)}
        async with asyncio.TaskGroup() as tasks:
            opened = [tasks.create_task(self.open_board(*board)) for board in boards.items()]
            while boards.keys() - self.results.keys():
                self.note(await anext(self.notices))
            for task in opened:
                task.cancel()

    async def open_board(self, reference, pair):
        self.met.add(frozenset(pair))
        if pair[1] is None:
            return self.score(reference, {pair[0]: 1}, "a bye")
        match = await self.service.arrange_match(
            players=pair, group=self.group, reference=reference, **TERMS
        )
        # A signed match starts only once both apps have opened it. From then on the clock runs.
        await asyncio.sleep(self.patience)
        now = (await self.service.request(SEATS, {"id": match["matchId"]}))["match"]
        if now["status"] == "WAITING":
            absent = {seat["player"]["id"] for seat in now["seats"] if seat["openingStep"]}
            self.withdrawn |= absent
            ruling = {"matchId": match["matchId"], "reason": "A player did not come."}
            await self.service.command("abandonMatch", ruling)
        return None

    def note(self, notice):
        reference, players = notice["reference"], notice["playerIds"]
        if notice["group"] != self.group:
            return
        if notice["kind"] == "RESULT_VOIDED":
            self.voided.add(reference)
            print(f"{reference}: voided by a referee", flush=True)
        elif notice["kind"] == "MATCH_FINISHED":
            best = [players[each["seat"]] for each in notice["standings"] if each["place"] == 1]
            self.score(reference, dict.fromkeys(best, 1 / len(best)), "played")
        elif absent := self.withdrawn.intersection(players):
            names = " and ".join(self.names[player] for player in absent)
            self.score(reference, dict.fromkeys(set(players) - absent, 1), f"{names} did not come")
        else:
            self.score(reference, {}, "abandoned")

    def score(self, reference, points, how):
        self.results[reference] = points
        winners = " and ".join(self.names[player] for player in points) or "nobody"
        print(f"{reference}: {winners} ({how})", flush=True)


async def stand_in(url, token, group):
    """Plays as a member's own app would, though at random."""
    async with Client(url, token=token) as member:
        async for notice in member.my_notices():
            if notice["kind"] == "SEAT_OFFERED" and notice["group"] == group:
                match = await member.open_match(notice["matchId"])
                async for moves in match.turns():
                    await match.play(random.choice(moves))


async def main(options):
    service = Client(options.url, token=os.environ["SERVICE_TOKEN"])
    async with service, asyncio.TaskGroup() as tasks:
        names, apps = {}, []
        for name in CLUB:
            member = await service.sign_in_player(f"club-{name}", name)
            names[member["player"]["id"]] = name
            if name not in options.absent:
                app = stand_in(options.url, member["token"], options.group)
                apps.append(tasks.create_task(app))
        tournament = Tournament(service, options.group, names, options.patience)
        for number in range(1, options.rounds + 1):
            await tournament.play_round(number)
        for player, points in tournament.points().most_common():
            print(f"{points:4g}  {names[player]}")
        for app in apps:
            app.cancel()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("group", help="a new name for this tournament")
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--absent", nargs="*", default=[], choices=CLUB, help="who stays away")
    parser.add_argument("--patience", type=float, default=10, help="seconds to wait for a player")
    asyncio.run(main(parser.parse_args()))
