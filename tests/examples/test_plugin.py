"""The example plug-in, installed by pip apart from Fairtable, and played through GraphQL."""

import os
import subprocess
import sys

import pytest

from tests import ROOT
from tests.harness import Deployment, Party, eventually, refused

EXAMPLE = ROOT / "examples" / "plugin"
CUPS = """status scores edition { ... on CupsEdition { sides } } table { ... on CupsTable { dice } }
    legalMoves { ... on CupsGuess { total } }
    entries { nodes { effects { rule ... on CupsRolled { seat die } } } }"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder with the plug-in in it, and nothing else. pip fetches only the build backend."""
    folder = tmp_path_factory.mktemp("plugin")
    subprocess.run([sys.executable, "-m", "venv", folder / "pip"], check=True)
    pip = [folder / "pip" / "bin" / "python", "-m", "pip", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--quiet", "--target", folder / "site", EXAMPLE], check=True)
    return folder / "site"


@pytest.fixture(scope="module")
def plugged_in(installed, tmp_path_factory):
    """A server in a process of its own, which finds the plug-in by its entry point."""
    with Deployment(tmp_path_factory.mktemp("server")) as deployment:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTHONPATH", str(installed), prepend=os.pathsep)
            server = deployment.spawn()
        yield server


def games(server):
    return [game["id"] for game in server.anonymous().ask("{ games { id } }")["games"]]


def rolls(view):
    effects = (effect for entry in view["entries"]["nodes"] for effect in entry["effects"])
    return [effect for effect in effects if "die" in effect]


def test_installing_the_plug_in_brings_no_other_package(installed):
    assert {path.name.partition("-")[0] for path in installed.iterdir()} == {"fairtable_cups"}


def test_a_server_without_the_plug_in_does_not_know_its_game(embedded):
    assert "cups" not in games(embedded.serve())


def test_an_installed_game_is_listed_typed_secret_and_audited(plugged_in):
    assert "cups" in games(plugged_in)

    table = Party(plugged_in, "cups", 3)
    dice = []
    for seat, player in enumerate(table.players):
        view = player.match(table.id, CUPS)
        die = view["table"]["dice"][seat]
        assert view["table"]["dice"] == [die if other == seat else None for other in range(3)]
        assert rolls(view) == [{"rule": "CU-1", "seat": seat, "die": die}]
        assert view["edition"] == {"sides": 6}
        assert [move["total"] for move in view["legalMoves"]] == [*range(3, 19)]
        dice.append(die)

    with refused("ILLEGAL_MOVE") as refusal:
        table.host.command("play", matchId=table.id, move="guess 99")
    assert refusal.value.rule == "CU-2"

    guesses = [sum(dice), 3, 18]
    for player, guess in zip(table.players, guesses, strict=True):
        player.command("play", matchId=table.id, move=f"guess {guess}")
    end = table.host.match(table.id, CUPS)
    assert (end["status"], end["table"]["dice"]) == ("FINISHED", dice)
    assert end["scores"] == [-abs(guess - sum(dice)) for guess in guesses]
    assert table.audit() == {"ok": True, "entriesChecked": 6, "findings": []}


def test_an_installed_game_gets_a_bot(plugged_in):
    alone = Party(plugged_in, "cups", 2, present=1)
    alone.host.command("addBot", matchId=alone.id)
    alone.host.command("play", matchId=alone.id, move="guess 7")
    eventually(lambda: alone.host.match(alone.id)["status"] == "FINISHED")
    assert alone.audit()["ok"]
