"""Signed matches in memory."""

from contextlib import contextmanager
from functools import cache
from random import Random

import pytest

from domain.game.catalogue import installed_games
from domain.match import commands as cmd
from domain.match.bots import bot_move
from domain.testing.local_match import numbered_seed
from domain.testing.signed_match import SignedMatch
from domain.values.errors import Refusal
from tests.domain.record.matches import let_bots_choose


def opened(game_id="friends-forever", seats=3, seed=1, **options):
    return SignedMatch(installed_games().latest(game_id), seats, numbered_seed(seed), **options)


def started(*arguments, **options):
    return opened(*arguments, **options).fill()


@cache
def finished(game_id):
    """Shared between tests: play only on a fork of it."""
    return let_bots_choose(started(game_id, clock_seconds=3600))


def awaited(local):
    """The first awaited seat, and a sensible move for it."""
    seat = local.match.outline.waits[0].seat
    return seat, bot_move(local.match, seat, Random(0)).notation


def time_out(local, notation=None):
    seat, sensible = awaited(local)
    local.now = max(local.now, local.match.outline.waits[0].deadline)
    return local.ask(cmd.ClockPlay(notation or sensible, seat=seat))


def effects_of(step, kind):
    return [effect for effect in step.entry.body.effects if isinstance(effect, kind)]


@contextmanager
def refused(code_or_reason, words=""):
    with pytest.raises(Refusal, match=words or None) as caught:
        yield
    assert code_or_reason in (caught.value.code, caught.value.reason), caught.value.message
