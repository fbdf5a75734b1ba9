"""Clients who keep playing, on any replica that answers, and retry by `commandId`."""

import math
import threading
import time
import uuid
from contextlib import contextmanager
from random import Random
from typing import NamedTuple

import httpx

from tests.faults.subscriber import Subscriber
from tests.harness import ApiError, eventually

PATIENCE_SECONDS = 90

# A game, its people and its bots. Wishes brings personal text, and moves that are made at once.
_PARTIES = [("friends-forever", 2, 0), ("wishes", 3, 0), ("glamour", 1, 1)]
_THINKING_SECONDS = 0.04
# Once a fault has seen this many moves, more would only take time from the processes that recover.
_BRISK_MOVES = 4
_DAWDLING_SECONDS = 2.0
_WAITING_FOR_BOT_SECONDS = 0.2
# What a client hears who acted on a view that was a moment behind.
_BEHIND = {"STALE_VERSION", "NOT_YOUR_TURN", "ILLEGAL_MOVE", "WRONG_STATUS", "FORBIDDEN"}
_UPDATE = "entry { version hash } match { matchId inviteCode }"


class Seen(NamedTuple):
    """An entry that the service vouched for, and when it was first asked and when it answered."""

    match_id: str
    version: int
    hash: str
    asked_at: float
    answered_at: float


class _Leaving(Exception):
    pass


class Crowd:
    def __init__(self, replicas, rng):
        self.replicas = replicas
        self.acknowledged, self.read = [], []
        self.moves = 0
        self.brisk_until = math.inf
        self.refusal_seconds = []
        """How long each command took that got UNAVAILABLE."""
        self.vanished = []
        self.subscribers = []
        self.is_leaving = False
        self.may_play = threading.Event()
        self._threads, self._failures = [], []
        self.parties = [Party(self, Random(rng.random()), *table) for table in _PARTIES]

    def __enter__(self):
        self.may_play.set()
        for table in self.parties:
            self.start(table.run)
        return self

    def __exit__(self, *_):
        self.is_leaving = True
        self.may_play.set()
        for subscriber in self.subscribers:
            subscriber.is_done = True
        for thread in self._threads:
            thread.join(PATIENCE_SECONDS)

    def until(self, check, what, pause=0):
        """Waits for a true result of `check`, but not beyond a client's failure."""
        try:
            result = eventually(
                lambda: self._failures or check() or time.sleep(pause), PATIENCE_SECONDS
            )
        except AssertionError:
            raise AssertionError(f"It never happened that {what}.") from None
        if self._failures:
            raise self._failures[0]
        return result

    def play(self, moves):
        goal = self.moves + moves
        self.brisk_until = goal + _BRISK_MOVES
        self.until(lambda: self.moves >= goal, "play went on")

    @contextmanager
    def resting(self):
        """Every command that was sent has its answer, and no new one is sent."""
        self.may_play.clear()
        self.until(lambda: all(table.is_resting for table in self.parties), "all were answered")
        try:
            yield
        finally:
            self.may_play.set()

    def subscribe(self, player, match_id, rng):
        subscriber = Subscriber(player, match_id, lambda: rng.choice(self.replicas))
        self.subscribers.append(subscriber)
        if self.is_leaving:
            raise _Leaving
        self.start(subscriber.run)
        return subscriber

    def insist(self, player, ask, rng, refusal_seconds=None):
        """Asks one replica after another, until one of them answers."""
        pause = 0.05
        while not self.is_leaving:
            started = time.monotonic()
            try:
                return ask(player.on(rng.choice(self.replicas)))
            except httpx.TransportError:
                pass
            except ApiError as error:
                if error.code != "UNAVAILABLE":
                    raise
                if refusal_seconds is not None:
                    refusal_seconds.append(time.monotonic() - started)
            time.sleep(pause := min(2 * pause, 0.4))
        raise _Leaving

    def start(self, work):
        def guarded():
            try:
                work()
            except _Leaving:
                pass
            except Exception as error:
                self._failures.append(error)

        self._threads.append(thread := threading.Thread(target=guarded, daemon=True))
        thread.start()


class Party:
    """The same players, at one match after another."""

    def __init__(self, crowd, rng, game, people, bots):
        self.players = [crowd.replicas[0].guest(f"Player {seat}") for seat in range(people)]
        self.match_id = None
        self.moves = 0
        self.is_resting = False
        self.match_ids = set()
        self._crowd, self._rng, self.game, self._bots = crowd, rng, game, bots

    def run(self):
        while True:
            self.is_resting = True
            self._crowd.may_play.wait()
            self.is_resting = False
            if not self._crowd.may_play.is_set():
                continue
            try:
                self._act()
            except ApiError as error:
                if error.code == "NOT_FOUND":
                    self._crowd.vanished.append(self.match_id)
                    self.match_id = None
                elif error.code not in _BEHIND:
                    raise
            self._think()

    def _think(self):
        crowd, started = self._crowd, time.monotonic()
        time.sleep(self._rng.uniform(0, _THINKING_SECONDS))
        while crowd.moves > crowd.brisk_until and crowd.may_play.is_set():
            if time.monotonic() - started > _DAWDLING_SECONDS:
                return
            time.sleep(0.05)

    def _act(self):
        view = self.match_id and self._look(self.players[0])
        if not view or view["status"] in ("FINISHED", "WAITING"):  # A restore can unseat players.
            self._open()
        elif seats := [seat for seat in view["waitingFor"] if seat < len(self.players)]:
            seat = self._rng.choice(seats)
            self._move(self.players[seat], self._look(self.players[seat]) if seat else view)
        else:
            time.sleep(_WAITING_FOR_BOT_SECONDS)

    def _open(self):
        host, seats = self.players[0], len(self.players) + self._bots
        match = self._command(host, "createMatch", game=self.game, seats=seats)["match"]
        self.match_id = match["matchId"]
        self.match_ids.add(self.match_id)
        for _ in range(2):
            self._crowd.subscribe(host, self.match_id, Random(self._rng.random()))
        for player in self.players[1:]:
            self._command(player, "joinMatch", inviteCode=match["inviteCode"])
        for _ in range(self._bots):
            self._command(host, "addBot", matchId=self.match_id)

    def _move(self, player, view):
        if view["legalMoves"]:
            move = self._rng.choice(view["legalMoves"])
            text = "Some words" if move["textUse"] != "NONE" else None
            # Without it, only the commandId keeps a retried move from counting twice.
            seen = self._rng.choice([view["version"], None])
            given = {"move": move["notation"], "text": text, "seenVersion": seen}
            self._command(player, "play", matchId=self.match_id, **given)
            self.moves += 1
            self._crowd.moves += 1

    def _look(self, player):
        asked_at = time.monotonic()
        view = self._crowd.insist(player, lambda client: client.match(self.match_id), self._rng)
        seen = Seen(self.match_id, view["version"], view["hash"], asked_at, time.monotonic())
        self._crowd.read.append(seen)
        return view

    def _command(self, player, name, **given):
        asked_at, given["commandId"] = time.monotonic(), str(uuid.uuid4())
        update = self._crowd.insist(
            player,
            lambda client: client.command(name, _UPDATE, **given),
            self._rng,
            self._crowd.refusal_seconds,
        )
        entry, match_id = update["entry"], update["match"]["matchId"]
        seen = Seen(match_id, entry["version"], entry["hash"], asked_at, time.monotonic())
        self._crowd.acknowledged.append(seen)
        return update
