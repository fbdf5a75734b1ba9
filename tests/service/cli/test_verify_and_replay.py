"""`fairtable verify` and `fairtable replay`, as a user runs them."""

import json
import subprocess
import sys

import msgspec
import pytest
from click.testing import CliRunner
from fairtable_proofs.record.strict_json import MOST_MARKS

from domain.game.audience import Viewer
from domain.match.visible import see_entry, see_table
from service.cli import main
from tests import forgery
from tests.domain.record.matches import (
    GAMES,
    JWKS,
    KEY,
    OTHER_KEY,
    annexes,
    finished,
    receipt_for,
    record_of,
    unfinished,
)

ESCAPES = "\x1b[2J\x9b31m\x07\r\u202e\x7f"


@pytest.fixture
def run(tmp_path):
    def run(command, content, *options):
        path = tmp_path / "record.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        arguments = [command, str(path), *map(str, options)]
        return CliRunner().invoke(main, arguments, catch_exceptions=False, color=True)

    return run


def sound():
    return record_of(finished("wishes"))


def test_a_sound_record_exits_0_and_says_where_the_key_came_from(run, tmp_path):
    (tmp_path / "jwks.json").write_text(json.dumps(JWKS))
    result = run("verify", sound(), "--jwks", tmp_path / "jwks.json")
    assert result.exit_code == 0
    assert result.output.startswith("SOUND")
    assert "which you pinned" in result.output
    assert "the key came from the record" in run("verify", sound()).output


def test_findings_exit_1_with_their_version(run):
    local = finished("wishes")
    links = forgery.resealed(forgery.edited(local.links, 6, forgery.change_roll), local.seed)
    result = run("verify", record_of(local, links))
    assert result.exit_code == 1
    assert "Entry 6 has a false draw" in result.output
    report = json.loads(run("verify", record_of(local, links), "--json").stdout)
    assert report["ok"] is False
    assert [(f["version"], f["code"]) for f in report["findings"]] == [(6, "WRONG_DRAW")]


def test_a_voided_result_is_shown(run):
    document = record_of(finished("wishes"), **annexes(finished("wishes")))
    assert "Result (VOIDED)" in run("verify", document).output
    assert json.loads(run("verify", document, "--json").stdout)["voided"] is True
    assert "The result is VOIDED." in run("replay", document).output


@pytest.mark.parametrize(("key", "exit_code"), [(KEY, 0), (OTHER_KEY, 1)], ids=["ours", "other"])
def test_jwks_pins_the_key(run, tmp_path, key, exit_code):
    keys = [{"kty": "RSA", "n": "AQAB"}, msgspec.to_builtins(key.public) | {"note": "new"}]
    (tmp_path / "jwks.json").write_text(json.dumps({"keys": keys}))
    result = run("verify", sound(), "--jwks", tmp_path / "jwks.json")
    assert result.exit_code == exit_code
    assert "came from the record" not in result.output


def test_receipts_come_as_arguments_or_in_a_file(run, tmp_path):
    receipts = [receipt_for(finished("wishes"), version) for version in (1, 2, 3)]
    path = tmp_path / "receipts.txt"
    path.write_bytes(f"{receipts[0]}\r\n\r\n {receipts[1]} \r\n".encode("utf-16"))
    result = run("verify", sound(), "--receipt", path, "--receipt", receipts[2], "--json")
    checks = json.loads(result.stdout)["receipts"]
    assert [(c["version"], c["outcome"]) for c in checks] == [(v, "CONFIRMED") for v in (1, 2, 3)]
    path.write_text(f"{receipts[0]}\n{receipts[1][:90]}\n")
    assert "line 2: it is no receipt" in run("verify", sound(), "--receipt", path).stderr
    assert run("verify", sound(), "--receipt", receipts[1][:90]).exit_code == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_record_that_an_editor_saved_still_verifies(run, encoding):
    text = json.dumps(sound(), indent=2, sort_keys=True, ensure_ascii=False).replace("\n", "\r\n")
    assert run("verify", text.encode(encoding)).output == run("verify", sound()).output


UNREADABLE = {
    "it is empty": lambda text: "",
    "it breaks off": lambda text: text[: len(text) // 2],
    "it is not JSON": lambda text: "<html>Bad gateway</html>",
    "but no record": lambda text: "[]",
    "levels deep": lambda text: "[" * 500_000,
    "more than 64 levels": lambda text: "[" * 65 + "]" * 65,
    "opening brackets": lambda text: "[" + "0," * MOST_MARKS + "0]",
    "'seed' twice": lambda text: text.replace('"seed"', '"seed": null, "seed"'),
    "the number 3.0": lambda text: text.replace('"format": 3', '"format": 3.0'),
    "the number NaN": lambda text: text.replace('"format": 3', '"format": NaN'),
    "under 2^53": lambda text: text.replace('"format": 3', f'"format": {2**53}'),
    "newer format 4": lambda text: text.replace('"format": 3', '"format": 4, "news": 1'),
    "unknown field `note`": lambda text: text.replace('"format": 3', '"format": 3, "note": 1'),
    "rewrote its times": lambda text: text.replace('Z"', '.001Z"'),
    "a field was left out": lambda text: text.replace(', "use": "sig"', ""),
    "surrogate": lambda text: text.replace('"local"', r'"\ud800"'),
    "not JSON (": lambda text: text + "\0",
}


@pytest.mark.parametrize("command", ["verify", "replay"])
@pytest.mark.parametrize("reason", UNREADABLE)
def test_an_unreadable_file_exits_2_with_one_line(run, command, reason):
    result = run(command, UNREADABLE[reason](json.dumps(sound())).encode())
    assert (result.exit_code, result.stdout) == (2, "")
    [line] = result.stderr.splitlines()
    assert reason in line


def test_a_gigabyte_or_a_missing_file_exits_2(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(2**30)
    for name, reason in (("huge.json", "limit of 16 MiB"), ("none.json", "no such file")):
        result = CliRunner().invoke(main, ["verify", str(tmp_path / name), "--json"])
        assert result.exit_code == 2
        assert reason in json.loads(result.stdout)["unreadable"]


def test_a_game_that_is_not_installed_is_never_called_sound(run):
    def rename(body):
        body["effects"][0]["gameId"] = "chess"

    local = finished("wishes")
    links = forgery.resealed(forgery.edited(local.links, 1, rename), local.seed)
    for command in ("verify", "replay"):
        result = run(command, record_of(local, links))
        assert result.exit_code == 2
        assert "it needs the game 'chess'" in result.stderr


@pytest.mark.parametrize("arguments", [["verify"], ["verify", "--json"], ["replay", "--to", "9"]])
def test_text_from_a_record_cannot_steer_the_terminal(run, arguments):
    document = record_of(finished("wishes"), **annexes(finished("wishes")))
    text = json.dumps(document).replace("referee-1", json.dumps(ESCAPES)[1:-1])
    text = text.replace('"local"', json.dumps(ESCAPES)).replace(" a ", json.dumps(ESCAPES)[1:-1])
    for content in (text, json.dumps(document | {ESCAPES: 1})):
        output = run(arguments[0], content.encode(), *arguments[1:]).output_bytes.decode()
        assert "[2J" in output
        assert all(line.isprintable() for line in output.split("\n"))


@pytest.mark.parametrize("game", GAMES)
def test_replay_tells_every_effect_with_its_rule(run, game):
    local = finished(game)
    lines = run("replay", record_of(local)).output.splitlines()
    told = [line.strip() for line in lines if line.startswith(" " * 6)]
    assert told == [
        effect.describe(match.setup) + (f" [{effect.rule}]" if effect.rule else "")
        for entry, match in local.steps
        for effect in entry.body.effects
        if not effect.is_technical
    ]
    last = local.steps[-1].entry
    assert any(line.startswith(f"{last.version:>4}  {last.body.at:%H:%M:%S}") for line in lines)


@pytest.mark.parametrize("game", GAMES)
def test_replay_to_an_entry_stops_there_and_prints_the_table(run, game):
    local = finished(game)
    output = run("replay", record_of(local), "--to", 7, "--seat", 0).output
    assert f"after entry 7: {see_table(local.steps[6].match, Viewer(0)).summary}" in output
    assert "\n   7  " in output
    assert "\n   8  " not in output
    assert "no table yet" in run("replay", record_of(local), "--to", 1).output


def test_replay_for_a_seat_leaves_out_the_others_hands(run):
    local = finished("wishes")
    deal = local.steps[5].entry
    own = see_entry(deal, Viewer(1)).effects
    output = run("replay", sound(), "--to", 6, "--seat", 1).output
    assert len(own) < len(deal.body.effects)
    for effect in (effect for effect in deal.body.effects if not effect.is_technical):
        assert (effect.describe(local.match.setup) in output) == (effect in own)


@pytest.mark.parametrize("game", GAMES)
def test_replay_of_an_unfinished_match_shows_the_viewers_table(run, game):
    local = unfinished(game)
    document = record_of(local, viewer=Viewer(1))
    assert see_table(local.match, Viewer(1)).summary in run("replay", document).output
    assert "only the latest table" in run("replay", document, "--to", 5).output
    assert "holds what seat 1 knew" in run("replay", document, "--seat", 0).stderr


def test_replay_names_the_entries_and_seats_that_there_are(run):
    assert "from 1 to 33" in run("replay", sound(), "--to", 34).stderr
    assert "from 0 to 2" in run("replay", sound(), "--seat", 3).stderr


@pytest.mark.parametrize("command", ["verify", "replay"])
def test_the_commands_read_a_pipe_and_load_no_server_code(command):
    process = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "service.cli", command, "-"],
        input=json.dumps(sound()).encode(),
        capture_output=True,
    )
    assert process.returncode == {"verify": 3, "replay": 0}[command]
    loaded = {line.rpartition("|")[2].strip() for line in process.stderr.decode().splitlines()}
    assert "domain.record" in loaded
    assert not loaded & {"projections", "psycopg", "redis", "sqlite3", "starlette", "strawberry"}


def test_a_record_cannot_pin_its_own_keys(run, tmp_path):
    result = run("verify", sound(), "--jwks", tmp_path / "record.json")
    assert result.exit_code == 2
    assert "can't vouch for itself" in result.output
