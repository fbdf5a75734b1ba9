"""An operator with the key invents a forfeit or an early win. The audit and `verify` find it."""

from datetime import timedelta

import pytest

from domain.match import commands as cmd
from domain.match.chain import seal
from domain.match.commands import ForfeitReason
from domain.testing.local_match import player_in
from tests.domain.match import sittings
from tests.domain.match.sittings import (
    IDLE_SECONDS,
    REASON,
    REFEREE,
    id_of,
    keep_waiting,
    leave_two_sides,
    resign,
    sitting,
)
from tests.domain.record.matches import audit, found, record_of, verify
from tests.forgery import body_of

pytestmark = pytest.mark.parametrize("game", sittings.BUILT_IN, ids=id_of)


def conceded(game):
    local = leave_two_sides(sitting(game, 3))
    resign(local, 0)
    return local


def idled(game):
    local = leave_two_sides(sitting(game, 3))
    keep_waiting(local)
    local.ask(cmd.ForfeitIdle(IDLE_SECONDS))
    return local


def erased(game):
    local = leave_two_sides(sitting(game, 3))
    local.ask(cmd.Forfeit(0, ForfeitReason.ERASED))
    return local


def ruled_out(game):
    local = leave_two_sides(sitting(game, 3))
    local.ask(cmd.RefereeForfeit(REASON, seat=0), REFEREE)
    return local


def called_off(game):
    local = sitting(game, 3)
    local.ask(cmd.RefereeAbandon(REASON), REFEREE)
    return local


def findings(local, links):
    """The audit's codes, which `verify` must give too."""
    codes = found(audit(local, links))
    assert found(verify(record_of(local, links))) == codes
    return [code for _, code in codes]


def with_ending(local, version, body):
    """The log up to `version`, then `body` as its last entry, lawfully sealed."""
    kept = local.links[:version]
    return [*kept, seal("local", version + 1, kept[-1].hash, body, local.seed)]


@pytest.mark.parametrize("ending", [conceded, idled, erased, ruled_out, called_off])
def test_an_honest_ending_is_sound(game, ending):
    local = ending(game)
    assert local.match.outline.is_over
    assert findings(local, local.links) == []


@pytest.mark.parametrize("ending", [idled, erased, ruled_out, called_off])
def test_an_ending_that_no_record_can_refute_is_named_as_the_servers_word(game, ending):
    local = ending(game)
    told = verify(record_of(local)).proves[-1]
    assert told.startswith("Only the server's word")
    assert told.endswith(f"in entry {local.match.version}.")


def swap_the_winner(body, local):
    first, second, *_ = body["effects"][-1]["standings"]
    first["seat"], second["seat"] = second["seat"], first["seat"]


def blame_the_other(body, local):
    body["effects"][0]["seat"] = 1 - body["effects"][0]["seat"]


def hurry(body, local):
    body["at"] = local.steps[-2].entry.body.at + timedelta(seconds=IDLE_SECONDS - 1)


def command(**changes):
    return lambda body, local: body["command"].update(changes)


def fields(**changes):
    return lambda body, local: body.update(changes)


def anonymous_abandonment(body, local):
    body.update(command={"type": "Abandon", "reason": "REFEREE", "seenVersion": None})
    body.update(by="SYSTEM", player=None)


FORGERIES = {
    "the loser wins": (conceded, swap_the_winner, "WRONG_STANDINGS"),
    "another player resigns for her": (conceded, fields(player=player_in(1)), "WRONG_ACTOR"),
    "a plain resignation ends it": (conceded, command(type="Resign"), "WRONG_EFFECT"),
    "the waiting player forfeits": (idled, blame_the_other, "WRONG_EFFECT"),
    "the forfeit comes early": (idled, hurry, "ILLEGAL_COMMAND"),
    "no time at all is allowed": (idled, command(seconds=0), "ILLEGAL_COMMAND"),
    "idleness goes unchecked": (erased, command(reason="IDLE"), "ILLEGAL_COMMAND"),
    "a ruling has no referee": (erased, command(reason="REFEREE"), "ILLEGAL_COMMAND"),
    "a player forfeits her rival": (erased, fields(player=player_in(1)), "WRONG_ACTOR"),
    "the winner is the referee": (ruled_out, fields(player=player_in(1)), "ILLEGAL_COMMAND"),
    "a ruling has no reason": (ruled_out, command(text=None), "ILLEGAL_COMMAND"),
    "nobody abandons it": (called_off, anonymous_abandonment, "ILLEGAL_COMMAND"),
}


@pytest.mark.parametrize(("ending", "edit", "code"), FORGERIES.values(), ids=FORGERIES)
def test_a_forged_ending_is_found(game, ending, edit, code):
    local = ending(game)
    body = body_of(local.links[-1])
    edit(body, local)
    assert code in findings(local, with_ending(local, len(local.links) - 1, body))


@pytest.mark.parametrize(
    ("ending", "code"), [(conceded, "ILLEGAL_COMMAND"), (erased, "WRONG_EFFECT")]
)
def test_an_early_win_while_two_sides_are_left_is_found(game, ending, code):
    local = ending(game)
    started = local.match.outline.started_version
    assert findings(local, with_ending(local, started, body_of(local.links[-1]))) == [code]
