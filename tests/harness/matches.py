"""Matches played through the API."""

import time
from random import Random

AUDIT = "audit { ok entriesChecked findings { version code message } }"


def eventually(check, seconds=30):
    """The first true result of `check`. The limit only keeps a failing test from hanging."""
    until = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < until, "It never happened."
        time.sleep(0.02)
    return result


class Party:
    """Guests at one match. `options` go to `createMatch`; `present` leaves the other seats free."""

    def __init__(self, server, game="friends-forever", seats=2, *, present=None, **options):
        self.players = [server.guest(f"Player {seat}") for seat in range(present or seats)]
        self.rng = Random(0)
        self.updates = [self.host.command("createMatch", game=game, seats=seats, **options)]
        self.id, self.code = self.latest["matchId"], self.latest["inviteCode"]
        for player in self.players[1:]:
            self.updates.append(player.command("joinMatch", inviteCode=self.code))

    @property
    def winners(self):
        return [self.players[one["seat"]] for one in self.latest["standings"] if one["place"] == 1]

    @property
    def host(self):
        return self.players[0]

    @property
    def latest(self):
        """The match in the last reply, as its mover saw it."""
        return self.updates[-1]["match"]

    @property
    def mover(self):
        return self.players[self.latest["waitingFor"][0]]

    def move_to(self, server):
        self.players = [player.on(server) for player in self.players]

    def choose(self, player):
        """The input of `play` for one of her legal moves."""
        view = player.match(self.id)
        move = self.rng.choice(view["legalMoves"])
        text = f"Words at {view['version']}" if move["textUse"] != "NONE" else None
        chosen = {"move": move["notation"], "text": text, "seenVersion": view["version"]}
        return {"matchId": self.id, **chosen}

    def play(self, moves=1):
        for _ in range(moves):
            self.updates.append(self.mover.command("play", **self.choose(self.mover)))
        return self

    def finish(self):
        while self.latest["waitingFor"]:
            self.play()
        return self

    def audit(self):
        return self.host.match(self.id, AUDIT)["audit"]
