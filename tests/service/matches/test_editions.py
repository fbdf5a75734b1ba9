import re

import pytest
from click.testing import CliRunner

from domain.editions.content import edition_hash, standard_edition
from domain.game.catalogue import installed_games
from domain.values.errors import Code, Refusal
from service.cli import main
from service.matches.editions import Editions
from tests import ROOT

CATALOGUE = installed_games()
WISHES, GLAMOUR = CATALOGUE.latest("wishes"), CATALOGUE.latest("glamour")
SHEET = "text,category\n" + "".join(f"Wish {number},pink\n" for number in range(48))


def keys(editions, game):
    return [offer.key for offer in editions.of_game(game)]


def refusal_lines(directory):
    with pytest.raises(Refusal) as raised:
        Editions.load(CATALOGUE, directory)
    assert raised.value.code is Code.BAD_INPUT
    return raised.value.message.replace(f"{directory}/", "").splitlines()


def check(path):
    return CliRunner().invoke(main, ["check-edition", str(path)])


def test_without_a_folder_each_game_offers_its_standard_edition():
    editions = Editions.load(CATALOGUE, None)
    for game in CATALOGUE.games:
        offer = editions.choose(game, None)
        assert list(editions.of_game(game)) == [offer] == [editions.choose(game, "standard")]
        assert (offer.content, offer.hash) == (standard_edition(game), edition_hash(offer.content))


def test_files_are_offered_under_their_game_by_their_stem(tmp_path):
    (tmp_path / "party.csv").write_text(SHEET)
    (tmp_path / "cafe\u0301.csv").write_text(SHEET)
    (tmp_path / "party.json").write_bytes(GLAMOUR.standard_edition_file.read_bytes())
    editions = Editions.load(CATALOGUE, tmp_path)
    assert keys(editions, WISHES) == ["standard", "café", "party"]
    assert keys(editions, GLAMOUR) == ["standard", "party"]
    assert len(editions.choose(WISHES, "party").content.wishes) == 48


def test_an_unknown_key_is_refused_with_the_choices(tmp_path):
    (tmp_path / "party.csv").write_text(SHEET)
    with pytest.raises(Refusal, match=r"Choose one of: standard, party\.") as raised:
        Editions.load(CATALOGUE, tmp_path).choose(WISHES, "")
    assert raised.value.code is Code.BAD_INPUT


def test_hidden_files_and_lock_files_are_ignored(tmp_path):
    for name in (".DS_Store", ".~lock.party.csv#", "~$party.xlsx", "party.csv~", "Thumbs.db"):
        (tmp_path / name).write_text("litter")
    assert keys(Editions.load(CATALOGUE, tmp_path), WISHES) == ["standard"]


def test_a_mounted_config_map_is_read_through_its_links(tmp_path):
    (tmp_path / "..data").mkdir()
    (tmp_path / "..data" / "party.csv").write_text(SHEET)
    (tmp_path / "party.csv").symlink_to("..data/party.csv")
    assert keys(Editions.load(CATALOGUE, tmp_path), WISHES) == ["standard", "party"]


def test_each_fault_of_each_file_gets_a_line(tmp_path):
    (tmp_path / "a.csv").write_text(SHEET + "Wish 0,pink\n,green\n")
    (tmp_path / "b.xlsx").write_text("PK")
    (tmp_path / "decks").mkdir()
    for name in ("party.csv", "party.tsv", "standard.csv"):
        (tmp_path / name).write_text(SHEET)
    assert refusal_lines(tmp_path) == [
        "a.csv: line 50: “Wish 0” repeats line 2; remove or change one",
        "a.csv: line 51: the wish has no text",
        "b.xlsx: the file: it can't be read as an Excel workbook; save it as .xlsx without a "
        "password, or as CSV",
        "decks: the file: it is not a plain file; move it away",
        "party.tsv: the file's name: party.csv has the key “party” already; rename this file",
        "standard.csv: the file's name: the game's own edition has the key “standard” already; "
        "rename this file",
    ]


def test_a_missing_folder_is_refused(tmp_path):
    (line,) = refusal_lines(tmp_path / "nowhere")
    assert line.endswith("nowhere can't be read: No such file or directory.")


def test_check_edition_prints_what_it_read(tmp_path):
    (tmp_path / "party.csv").write_text(SHEET)
    result = check(tmp_path / "party.csv")
    offer = Editions.load(CATALOGUE, tmp_path).choose(WISHES, "party")
    assert result.exit_code == 0
    for line in ("Key:  party", f"Hash: {offer.hash}", "48 experiences (pink)", "No faults."):
        assert line in result.stdout.splitlines()


@pytest.mark.parametrize("game", CATALOGUE.games, ids=lambda game: game.id)
def test_check_edition_passes_a_standard_edition_and_says_that_its_key_is_taken(game):
    result = check(game.standard_edition_file)
    assert result.exit_code == 0
    assert "Key:  standard (taken: rename the file to offer it)" in result.stdout


def test_check_edition_prints_each_fault_without_escape_codes_and_exits_1(tmp_path):
    path = tmp_path / "party.csv"
    path.write_text(SHEET + "Fly,\x1b]0;title\x07\nWish 1,pink\n")
    result = check(path)
    first, second = result.stderr.splitlines()
    assert result.exit_code == 1
    assert first.startswith(f"{path}: line 50: “\\x1b]0;title\\x07” is no category")
    assert second.startswith(f"{path}: line 51: “Wish 1” repeats line 3")


def test_check_edition_exits_1_on_a_missing_file(tmp_path):
    result = check(tmp_path / "nothing.csv")
    assert result.exit_code == 1
    assert "No such file or directory" in result.stderr


def test_the_manuals_examples_print_what_it_says(tmp_path, monkeypatch):
    manual = (ROOT / "docs/editions.md").read_text(encoding="utf-8")
    (sheet,) = re.findall(r"```csv\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "party.csv").write_text(sheet)
    (tmp_path / "mine.json").write_bytes(WISHES.standard_edition_file.read_bytes())
    monkeypatch.chdir(tmp_path)
    examples = dict(re.findall(r"\$ fairtable check-edition (\S+)\n(.*?)```", manual, re.DOTALL))
    assert examples == {name: check(name).output for name in ("mine.json", "party.csv")}
