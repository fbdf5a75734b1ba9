import threading
from datetime import datetime

import pytest

from service.worker import thinking
from tests.domain.match.bids import Bid, Speak
from tests.harness import Deployment, Party, eventually, refused
from tests.harness.sittings import (
    NO_OUTAGES,
    ShortBids,
    Time,
    bid,
    entries,
    hosting,
    play_among_bots,
    seats,
    serve,
    status,
    with_bots,
)
from tests.stores import Redis


@pytest.mark.parametrize("game", ["friends-forever", "glamour", "wishes"])
def test_one_guest_and_three_bots_finish_each_game(server, game):
    table = with_bots(server, game)
    assert play_among_bots(table) == "FINISHED"
    assert {entry["seat"] for entry in entries(table, "BOT")} == {1, 2, 3}
    assert table.audit()["findings"] == []


def test_a_bot_plays_on_for_a_player_who_resigns_and_she_places_last(server):
    table = Party(server, "bids", 3)
    table.players[2].command("resign", matchId=table.id)
    with refused("FORBIDDEN"):
        table.players[2].command("play", matchId=table.id, move="bid 2")
    standings = bid(table, 0, 0, None).host.match(table.id)["standings"]
    assert [standing["place"] for standing in standings] == [1, 1, 2]
    assert seats(table, "resigned") == [False, False, True]
    assert {entry["seat"] for entry in entries(table, "BOT")} == {2}
    assert table.audit()["findings"] == []


def test_a_match_is_abandoned_when_its_last_person_resigns(server):
    table = with_bots(server, "bids", 2)
    assert table.host.command("resign", matchId=table.id)["match"]["status"] == "ABANDONED"


def test_a_bot_waits_for_its_delay(embedded):
    table = with_bots(serve(embedded, bot_delay=0.3), "bids", 2)
    moved = eventually(lambda: entries(table, "BOT"))[0]
    started = entries(table)[moved["version"] - 2]
    waited = datetime.fromisoformat(moved["at"]) - datetime.fromisoformat(started["at"])
    assert waited.total_seconds() >= 0.3


class ThrowingBot(ShortBids):
    def bot_move(self, setup, seat, table, moves, rng):
        raise RuntimeError(f"my cards are {table.my_cards}")


class CheatingBot(ShortBids):
    def bot_move(self, setup, seat, table, moves, rng):
        return Bid(99)


class OnlyWordsAtFirst(ShortBids):
    def legal_moves(self, setup, state, seat):
        moves = super().legal_moves(setup, state, seat)
        return [Speak()] if seat == 1 and not state.spoken else moves


@pytest.mark.parametrize("game", [ThrowingBot, CheatingBot, OnlyWordsAtFirst])
def test_an_awkward_plug_in_is_played_to_its_end(embedded, game, caplog):
    table = with_bots(serve(embedded, catalogue=hosting(game())), "bids", 2)
    assert play_among_bots(table) == "FINISHED"
    assert table.audit()["findings"] == []
    assert "my cards" not in caplog.text


def test_a_bot_that_hangs_holds_up_neither_its_own_table_nor_another(embedded, monkeypatch):
    released = threading.Event()

    class HangingBot(ShortBids):
        def bot_move(self, *_):
            released.wait()

    monkeypatch.setattr(thinking, "_PATIENCE_SECONDS", 0.05)
    server = serve(embedded, catalogue=hosting(HangingBot()))
    try:
        hung, other = with_bots(server, "bids", 2), with_bots(server, "wishes", 3)
        eventually(lambda: entries(other, "BOT"))
        assert play_among_bots(hung) == "FINISHED"
    finally:
        released.set()


def test_matches_that_fail_block_no_other_and_go_on_once_they_can(embedded, caplog):
    class Broken(ShortBids):
        is_broken = True

        def play(self, turn, seat, move):
            if self.is_broken and len(turn.setup.seats) == 2:
                raise RuntimeError("a fault in the plug-in")
            super().play(turn, seat, move)

    game, time = Broken(), Time()
    server = serve(embedded, time, hosting(game), **NO_OUTAGES)
    failing = [with_bots(server, "bids", 2) for _ in range(10)]
    assert play_among_bots(with_bots(server, "bids", 3)) == "FINISHED"
    eventually(lambda: all(table.id in caplog.text for table in failing))
    game.is_broken = False
    eventually(lambda: time.jump(20) or all(entries(table, "BOT") for table in failing))


def test_bots_that_were_due_at_a_restart_move_after_it(deployment):
    first = serve(deployment, worker=False)
    table = with_bots(first, "bids", 2)
    first.stop()
    table.move_to(serve(deployment))
    assert play_among_bots(table) == "FINISHED"


def test_a_separate_worker_moves_bots_while_redis_is_away(postgres, tmp_path):
    with Redis() as redis, Deployment(tmp_path, postgres, redis) as cluster:
        table = with_bots(serve(cluster, worker=False), "bids", 2)
        serve(cluster)
        redis.kill()
        assert play_among_bots(table) == "FINISHED"


def test_killing_the_worker_in_mid_match_stalls_nothing(cluster):
    api = cluster.serve(worker=False)
    doomed = cluster.spawn("worker")
    table = with_bots(api, "wishes", 3)
    eventually(lambda: entries(table, "BOT"))
    timed = Party(api, clockSeconds=1)  # Last, since a few timeouts would leave it to the bots.
    doomed.kill()
    timeouts = len(entries(timed, "CLOCK"))
    assert status(table) == "PLAYING"
    cluster.serve()
    assert play_among_bots(table) == "FINISHED"
    eventually(lambda: len(entries(timed, "CLOCK")) > timeouts)
    assert table.audit()["findings"] == timed.audit()["findings"] == []
