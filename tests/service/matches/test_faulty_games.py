"""A plug-in with a fault harms neither its own match's log nor any other match."""

import subprocess
import sys
import threading

import pytest
from msgspec.structs import replace

from service.worker import bot_thread, thinking
from tests.domain.match.bids import Bid, BidsEdition, BidsEffect, Placed, Shown
from tests.harness import Party, eventually, refused
from tests.harness.sittings import ShortBids, bid, hosting, play_among_bots, serve, with_bots


class Undeclared(BidsEffect, frozen=True):
    pass


class EmitsAnUndeclaredEffect(ShortBids):
    def play(self, turn, seat, move):
        super().play(turn, seat, move)
        turn.emit(Undeclared())


class ScoresHalves(ShortBids):
    def play(self, turn, seat, move):
        turn.emit(Placed(seat, 0, None))

    def awaited(self, state):
        return [] if state.placed else [0, 1]

    def scores(self, setup, state):
        return (1.5 if state.placed else 0), 0


class AwaitsAStranger(ShortBids):
    def awaited(self, state):
        return [7] if state.placed else [0, 1]


class KeepsAnObject(ShortBids):
    def apply(self, setup, state, effect):
        state = super().apply(setup, state, effect)
        return type(state)((object(),) * 2, 1, (), state.placed) if state.placed else state


class HasNoTableForSpectators(ShortBids):
    def table(self, setup, state, viewer):
        return None if state.placed and viewer.seat is None else super().table(setup, state, viewer)


class ScoresBillions(ShortBids):
    def scores(self, setup, state):
        return (2**31 if state.placed else 0), 0


class OffersNoMove(ShortBids):
    def legal_moves(self, setup, state, seat):
        return [] if state.placed else super().legal_moves(setup, state, seat)


class OffersTooManyMoves(ShortBids):
    def legal_moves(self, setup, state, seat):
        return [Bid(amount) for amount in range(1001 if state.placed else 2)]


class EndsAtOnce(ShortBids):
    def awaited(self, state):
        return [] if state.placed else [0, 1]

    def play(self, turn, seat, move):
        turn.emit(Placed(seat, 0, None))


class PlacesFromZero(EndsAtOnce):
    def places(self, setup, state, seats):
        return {0: 0, 1: 1}


class PlacesOnlyTheLoser(EndsAtOnce):
    def places(self, setup, state, seats):
        return {1: 2}


class PlacesATeamSecond(EndsAtOnce):
    def teams_for(self, seats, options):
        return [(0, 1)]

    def places(self, setup, state, seats):
        return {0: 2, 1: 2}


class SummarisesWithANumber(ShortBids):
    def table(self, setup, state, viewer):
        table = super().table(setup, state, viewer)
        return replace(table, summary=7) if state.placed else table


@pytest.mark.parametrize(
    "game",
    [
        EmitsAnUndeclaredEffect,
        ScoresHalves,
        AwaitsAStranger,
        KeepsAnObject,
        HasNoTableForSpectators,
        ScoresBillions,
        OffersNoMove,
        OffersTooManyMoves,
        PlacesFromZero,
        PlacesOnlyTheLoser,
        PlacesATeamSecond,
        SummarisesWithANumber,
    ],
)
def test_an_entry_that_could_not_be_followed_or_shown_is_never_stored(embedded, game):
    table = Party(serve(embedded, catalogue=hosting(game())), "bids")
    before = embedded.stored_rows()
    with refused("INTERNAL") as refusal:
        table.host.command("play", matchId=table.id, move="bid 1", text="Why not?")
    assert embedded.stored_rows() == before
    assert "Bids" in refusal.value.message
    assert table.host.ask("{ myMatches { nodes { version } } }")["myMatches"]["nodes"]


def test_a_list_in_an_effect_is_as_good_as_a_tuple(embedded):
    class EmitsLists(ShortBids):
        def play(self, turn, seat, move):
            super().play(turn, seat, move)
            turn.effects[:] = [
                Shown(list(effect.amounts)) if isinstance(effect, Shown) else effect
                for effect in turn.effects
            ]

    table = bid(Party(serve(embedded, catalogue=hosting(EmitsLists())), "bids"), 1, 2)
    assert table.host.match(table.id)["status"] == "FINISHED"
    assert table.audit()["findings"] == []


def test_a_match_whose_edition_no_longer_reads_spoils_no_list(embedded, tmp_path):
    class LongerEdition(BidsEdition, frozen=True):
        jokers: int

    class Upgraded(ShortBids):
        edition_type = LongerEdition
        standard_edition_file = tmp_path / "bids.json"

    old = serve(embedded)
    table = Party(old, "bids")
    other = table.host.command("createMatch", game="wishes", seats=3)["match"]["matchId"]
    old.stop()
    text = ShortBids.standard_edition_file.read_text()
    Upgraded.standard_edition_file.write_text(text.replace("{", '{"jokers": 1,', 1))
    table.move_to(serve(embedded, catalogue=hosting(Upgraded())))
    listed = table.host.ask("{ myMatches { nodes { matchId } } }")["myMatches"]["nodes"]
    assert listed == [{"matchId": other}]


def test_a_bot_in_an_endless_loop_is_stopped_and_thinks_again_later(embedded, monkeypatch):
    looped, stopped, thought_again, released = (threading.Event() for _ in range(4))

    class LoopsOnce(ShortBids):
        def bot_move(self, *_):
            if looped.is_set():
                thought_again.set()
                return Bid(0)
            try:
                looped.set()
                while not released.is_set():
                    pass
            finally:
                stopped.set()

    monkeypatch.setattr(thinking, "_PATIENCE_SECONDS", 0.2)
    server = serve(embedded, catalogue=hosting(LoopsOnce()))
    try:
        eventually(lambda: play_among_bots(with_bots(server, "bids", 2)) and thought_again.is_set())
        assert stopped.is_set()
    finally:
        released.set()


_EXIT_WHILE_A_BOT_HANGS = """
import asyncio, runpy, sys, threading

BotThread = runpy.run_path(sys.argv[1])["BotThread"]  # Without the service's slow imports.

async def main():
    began = threading.Event()
    thought = asyncio.create_task(BotThread().run(lambda: began.set() or threading.Event().wait()))
    await asyncio.to_thread(began.wait)
    thought.cancel()

asyncio.run(main())
"""


def test_a_bot_that_hangs_does_not_keep_the_process_from_exiting():
    command = [sys.executable, "-c", _EXIT_WHILE_A_BOT_HANGS, bot_thread.__file__]
    subprocess.run(command, check=True, timeout=60)
