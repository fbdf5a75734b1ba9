import json
import re

import pytest
from click.testing import CliRunner

from domain.game.catalogue import installed_games
from service.cli import main


def simulate(*arguments, matches=20):
    return CliRunner().invoke(main, ["simulate", *map(str, arguments), "--matches", str(matches)])


def row(result, label):
    return re.search(rf"^  {re.escape(label)} +(.*)$", result.stdout, re.MULTILINE)[1].split()


@pytest.fixture
def sprint():
    """An edition in which whoever moves first finishes at once, and wins."""
    game = installed_games().latest("friends-forever")
    edition = json.loads(game.standard_edition_file.read_bytes())
    track = [*edition["track"][:2], edition["track"][-1]]
    return edition | {"name": "Sprint", "spinner": [2], "track": track}


def saved(tmp_path, edition, encoding="utf-8"):
    file = tmp_path / "mine.json"
    file.write_text(json.dumps(edition), encoding)
    return file


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_report_on_an_edition_file_has_the_figures_it_must_have(tmp_path, sprint, encoding):
    result = simulate("friends-forever", "--edition", saved(tmp_path, sprint, encoding))
    assert result.stdout.startswith("Friends Forever, edition Sprint\nMatches: 20. Seats: 4.")
    assert row(result, "moves") == row(result, "rounds") == ["1.0", "1", "1", "1", "1"]
    assert row(result, "first to move") == ["100.0%"] * 3
    assert row(result, "3 after the first") == ["0.0%"] * 3
    assert row(result, "FF-12") == ["4.00", "100.0%"]
    assert result.stdout.split()[-4:] == ["by", "matches", "FF-12", "100.0%"]


def test_the_progress_bar_goes_to_standard_error():
    result = simulate("friends-forever")
    assert "0/20" in result.stderr
    assert "0/20" not in result.stdout


def test_the_report_says_who_played_each_seat():
    result = simulate("friends-forever", "--seats", 3, "--bot", 0, "--bot", 2)
    assert re.findall(r"seat \d \((\w+)\)", result.stdout) == ["sensible", "random", "sensible"]


def test_the_same_seed_gives_the_same_figures_and_another_seed_others():
    first, again, other = (simulate("friends-forever", "--seed", seed) for seed in (1, 1, 2))
    assert first.stdout == again.stdout
    assert row(first, "moves") != row(other, "moves")


def test_one_match_says_nothing_about_the_true_share():
    assert row(simulate("friends-forever", matches=1), "first to move")[1:] == ["0.0%", "100.0%"]


def test_a_game_in_which_all_move_at_once_has_no_turn_order():
    result = simulate("wishes", matches=2)
    assert "Wins by seat" in result.stdout
    assert "turn order" not in result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["chess"], "Choose one of: friends-forever"),
        (["friends-forever", "--seats", 0], "takes 2 to 4 seats, not 0"),
        (["friends-forever", "--seats", 2, "--bot", 2], "There is no seat 2"),
        (["friends-forever", "--edition", "missing.json"], "missing.json: the file: it can't be"),
    ],
)
def test_a_wrong_argument_is_refused_with_its_cause(arguments, message):
    result = simulate(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("game", "changes", "message"),
    [
        ("friends-forever", {"spinner": [0]}, "mine.json: spinner[0]: must be from 1 to 12"),
        ("friends-forever", {"foeCards": [{"name": "\x1b[2J", "count": 1}]}, "foeCards[0].name"),
        ("glamour", {}, "an edition of friends-forever, not of glamour"),
    ],
)
def test_an_unfit_edition_is_refused_with_its_cause(tmp_path, sprint, game, changes, message):
    result = simulate(game, "--edition", saved(tmp_path, sprint | changes))
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr
