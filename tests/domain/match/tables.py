"""Matches of Bids to start a test from, and ways to read them."""

from contextlib import contextmanager

import pytest

from domain.match import commands as cmd
from domain.testing.local_match import LocalMatch, numbered_seed
from domain.values.errors import Refusal
from tests.domain.match.bids import BIDS

HOST, SECOND, THIRD = "player-0", "player-1", "player-2"


def opened(seats=3, seed=1, **options):
    return LocalMatch(BIDS, seats, numbered_seed(seed), **options)


def started(seats=3, seed=1, **options):
    return opened(seats, seed, **options).fill()


def players(local):
    return [seat.player for seat in local.match.outline.seats]


def status(local):
    return local.match.outline.status


def effects(step, kind):
    return [effect for effect in step.entry.body.effects if isinstance(effect, kind)]


def places(local):
    return {standing.seat: standing.place for standing in local.match.outline.standings}


def bid_until_the_end(local, amounts):
    while waits := local.match.outline.waits:
        seat = waits[0].seat
        if local.match.outline.seats[seat].played_by_bot:
            local.ask(cmd.BotPlay(f"bid {amounts[seat]}", seat=seat))
        else:
            local.play(seat, f"bid {amounts[seat]}")


@contextmanager
def refused(code, saying=""):
    with pytest.raises(Refusal) as raised:
        yield raised
    assert raised.value.code is code
    assert saying in raised.value.message
