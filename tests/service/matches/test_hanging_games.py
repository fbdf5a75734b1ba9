"""Rules that never return are interrupted, and cost only their own match."""

from contextlib import suppress
from functools import partial

import pytest
from click.testing import CliRunner

from domain.game.audience import EVERYONE
from domain.game.catalogue import Catalogue
from domain.game.vocabulary import Effect
from service.cli import main
from service.matches.plugins import set_aside
from tests.domain.match.bids import BidsEffect
from tests.harness import Party, eventually, refused
from tests.harness.client import ApiError
from tests.harness.sittings import ShortBids, bid, hosting, serve

hanging = set()
hangs = []


def hang_in(method):
    if method in hanging:
        hangs.append(method)
    while method in hanging:
        with suppress(Exception):
            sum(range(100))


class Sighed(BidsEffect, frozen=True):
    """A seat sighed."""

    def describe(self, setup):
        hang_in("describe")
        return "Someone sighs."

    def audience(self):
        hang_in("audience")
        return EVERYONE


class Hangs(ShortBids):
    effect_types = (*ShortBids.effect_types, Sighed)

    def play(self, turn, seat, move):
        hang_in("play")
        turn.emit(Sighed())
        super().play(turn, seat, move)

    def apply(self, setup, state, effect):
        hang_in("apply")
        return state if isinstance(effect, Sighed) else super().apply(setup, state, effect)

    def legal_moves(self, setup, state, seat):
        hang_in("legal_moves")
        yield from super().legal_moves(setup, state, seat)

    def table(self, setup, state, viewer):
        hang_in("table")
        return super().table(setup, state, viewer)


@pytest.fixture(autouse=True)
def mended(monkeypatch):
    monkeypatch.setattr(set_aside, "_REFRESH_SECONDS", 0.05)
    hangs.clear()
    yield
    hanging.clear()


def start(deployment, **options):
    return serve(deployment, catalogue=hosting(Hangs()), rules_seconds=0.3, **options)


def play(table):
    return table.host.command("play", matchId=table.id, move="bid 1")


def read(table, fields, version=None):
    query = f"query($id: ID!, $at: Int) {{ match(id: $id, version: $at) {{ {fields} }} }}"
    return table.host.ask(query, id=table.id, at=version)["match"]


@pytest.mark.parametrize(
    "method", ["play", "apply", "legal_moves", "table", "describe", "audience"]
)
def test_a_move_that_hangs_sets_only_its_match_aside(embedded, method):
    server = start(embedded)
    table, other = Party(server, "bids"), Party(server, "bids")
    before = embedded.stored_rows()
    hanging.add(method)
    for _ in range(2):
        with refused("INTERNAL") as caught:
            play(table)
    assert (caught.value.reason, hangs) == ("MATCH_SET_ASIDE", [method])
    assert embedded.stored_rows() == before
    hanging.clear()
    assert read(table, "audit { ok }") == {"audit": {"ok": True}}
    assert bid(other, 1, 2).host.match(other.id)["status"] == "FINISHED"


@pytest.mark.parametrize(
    ("method", "fields", "back"),
    [
        ("table", "table { summary }", 0),
        ("describe", "entries { nodes { effects { text } } }", 0),
        ("apply", "version", 1),
        ("play", "audit { ok }", 0),
    ],
)
def test_reads_that_hang_are_soon_refused_without_a_try(embedded, method, fields, back):
    table = Party(start(embedded), "bids")
    bid(table, 1, 2)
    version = table.host.match(table.id)["version"] - back
    hanging.add(method)
    for _ in range(2):
        with suppress(ApiError):
            read(table, fields, version)
    with refused("INTERNAL") as caught:
        read(table, fields, version)
    assert (caught.value.reason, hangs) == ("MATCH_SET_ASIDE", [method] * 2)


def test_the_clock_tries_once_even_across_a_restart_until_the_operator_resumes(
    deployment, monkeypatch
):
    monkeypatch.setattr("service.worker.duty._AFTER_A_FAILURE_MILLISECONDS", 500)
    server = start(deployment)
    hanging.add("play")
    table = Party(server, "bids", clockSeconds=1)
    eventually(lambda: deployment.sql("SELECT * FROM matches_set_aside"))
    server.stop()
    table.move_to(start(deployment))
    with refused("INTERNAL"):
        play(table)
    assert hangs == ["play"]

    hanging.clear()
    run = partial(CliRunner().invoke, main, env=deployment.environment())
    assert run(["set-aside"]).stdout == f"{table.id}  bids v1  Hangs.play\n"
    assert "is not set aside" in run(["set-aside", "--resume", "other"]).output
    assert run(["set-aside", "--resume"]).exit_code == 0
    eventually(lambda: table.host.match(table.id)["status"] == "FINISHED")


def test_a_game_that_keeps_hanging_gets_no_new_match(embedded, monkeypatch):
    monkeypatch.setattr(set_aside, "_MOST_FOR_ONE_GAME", 1)
    table = Party(start(embedded), "bids")
    hanging.add("play")
    with refused("INTERNAL"):
        play(table)
    with refused("INTERNAL") as caught:
        table.host.command("createMatch", game="bids", seats=2)
    assert caught.value.reason == "GAME_FAULTY"
    assert table.host.command("createMatch", game="glamour", seats=2)


def test_a_game_that_lacks_a_method_is_named_and_gets_no_match(embedded, caplog):
    class Shrugged(Effect, frozen=True):
        """A seat shrugged."""

        def describe(self, setup):
            return "Someone shrugs."

    class Unfinished(ShortBids):
        effect_types = (*ShortBids.effect_types, Shrugged)

    host = serve(embedded, catalogue=hosting(Unfinished())).guest()
    assert "The game bids v1 lacks Shrugged.audience, so" in caplog.text
    before = embedded.stored_rows()
    with refused("INTERNAL") as caught:
        host.command("createMatch", game="bids", seats=2)
    assert (caught.value.reason, embedded.stored_rows()) == ("GAME_FAULTY", before)


def test_built_in_games_are_left_as_they_are(embedded):
    for game in start(embedded).app[Catalogue].games:
        assert hasattr(game.play, "is_limited") == (game.id == "bids")
