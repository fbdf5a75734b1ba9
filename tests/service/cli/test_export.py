import csv
import json
from io import StringIO
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from service.cli import main
from tests.conftest import BACK_ENDS
from tests.harness import Deployment, Party
from tests.harness.company import arrange

FORMULA = '=HYPERLINK("x");@SUM(1)'


@pytest.fixture(scope="module", params=BACK_ENDS)
def store(request, tmp_path_factory):
    """A finished match with a dispute, and a running one in a group. No worker has indexed them."""
    stores = map(request.getfixturevalue, ("postgres", "redis") * (request.param == "postgres"))
    with Deployment(tmp_path_factory.mktemp("export"), *stores) as deployment:
        server = deployment.serve(worker=False)
        over = Party(server, "wishes", 3, rated=True)
        for player, wish in zip(over.players, ("A pony", "A dragon", "A castle"), strict=True):
            player.command("play", matchId=over.id, move="write", text=wish)
        over.updates.append({"match": over.host.match(over.id)})
        over.finish()
        for player, reason in zip(over.players, ("She peeked", "I did not"), strict=False):
            given = {"matchId": over.id, "version": 4, "reason": reason}
            player.command("openDispute", "id", "OpenDisputeInput", **given)
        terms = {"group": "club", "reference": "-2+3"}
        running = arrange(server.with_role("service"), server.guest(FORMULA), over.host, **terms)
        yield SimpleNamespace(
            deployment=deployment, server=server, over=over, running=running["matchId"]
        )


def fairtable(store, *arguments, given=None):
    environment = store.deployment.environment()
    return CliRunner().invoke(
        main, [*map(str, arguments)], given, environment, catch_exceptions=False
    )


def exported(store, *filters):
    return [
        json.loads(line)["matchId"]
        for line in fairtable(store, "export", *filters).stdout.splitlines()
    ]


def test_the_filters_choose_the_matches(store):
    over, running = store.over.id, store.running
    assert exported(store) == [running, over]
    assert exported(store, "--status", "finished", "--since", "2020-01-01") == [over]
    assert exported(store, "--with-player", store.over.players[1].id) == [over]
    assert exported(store, "--group", "club", "--reference", "-2+3", "--game", "glamour") == [
        running
    ]
    assert exported(store, "--before", "2020-01-01T12:00+02:00") == []


def test_a_match_that_crosses_a_weeks_end_is_in_the_week_in_which_it_ended(store):
    entries = json.loads(fairtable(store, "export", "--status", "finished").stdout)["entries"]
    midway = entries[3]["body"]["at"]
    assert exported(store, "--ended-before", midway) == []
    assert exported(store, "--ended-since", midway, "--ended-before", "2999-01-01") == [
        store.over.id
    ]
    assert exported(store, "--ended-since", entries[-1]["body"]["at"]) == [store.over.id]
    assert exported(store, "--ended-before", entries[-1]["body"]["at"]) == []


@pytest.mark.parametrize(
    ("mistake", "said"),
    [("--game", "no such game. Choose one of: "), ("--group", "was left as it is")],
)
def test_a_mistyped_filter_leaves_the_last_export_alone(store, tmp_path, mistake, said):
    (file := tmp_path / "weekly.csv").write_text("last week's")
    done = fairtable(store, "export", mistake, "Glamour", "--output", file)
    assert (done.exit_code, said in done.stderr) == (1, True)
    assert [(one, one.read_text()) for one in tmp_path.iterdir()] == [(file, "last week's")]
    assert fairtable(store, "export", "--since", "last week").exit_code == 2


def pin(record, folder):
    (folder / "jwks.json").write_text(json.dumps({"keys": json.loads(record)["keys"]}))
    return "--jwks", str(folder / "jwks.json")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_verify_takes_the_export_however_it_was_saved(store, encoding, tmp_path):
    text = fairtable(store, "export").stdout.replace("\n", "\r\n\r\n")
    pinning = pin(text.splitlines()[0], tmp_path)
    verified = fairtable(store, "verify", "-", *pinning, given=text.encode(encoding))
    assert verified.exit_code == 0
    assert "2 sound, 0 not sound, 0 unreadable" in verified.stdout


def test_replay_tells_each_match_of_an_export_or_the_chosen_one(store):
    lines = fairtable(store, "export").stdout
    both = fairtable(store, "replay", "-", given=lines).stdout
    assert f"match {store.running}: " in both and f"match {store.over.id}: " in both
    one = fairtable(store, "replay", "-", "--match", store.over.id, "--to", 5, given=lines).stdout
    assert "The table after entry 5" in one and store.running not in one
    missing = fairtable(store, "replay", "-", "--match", "other", given=lines)
    assert (missing.exit_code, "holds no such match" in missing.stderr) == (2, True)


def test_verify_names_the_line_that_is_forged_or_cut_off(store, tmp_path):
    running, over = fairtable(store, "export").stdout.splitlines()
    forged = over.replace('"place":1', '"place":2', 1)
    verified = fairtable(store, "verify", "-", given=f"{running}\n{forged}\n{over[:500]}")
    assert verified.exit_code == 1
    assert f"Line 2, match {store.over.id}: " in verified.stdout
    assert "Line 3 can't be read: it breaks off" in verified.stdout
    as_json = fairtable(
        store, "verify", "--json", "-", *pin(over, tmp_path), given=f"{running}\n{over[:500]}"
    )
    assert [json.loads(line)["ok"] for line in as_json.stdout.splitlines()] == [True, False]
    assert as_json.exit_code == 2


def test_a_record_is_the_one_that_the_api_gives_and_a_running_match_shows_no_secret(store):
    running, over = map(json.loads, fairtable(store, "export").stdout.splitlines())
    served = json.loads(store.over.host.match(store.over.id, "record")["record"])
    assert over | {"exportedAt": 0, "signature": 0} == served | {"exportedAt": 0, "signature": 0}
    assert (running["seed"], running["view"]["seat"], running["view"]["seesAll"]) == (
        None,
        None,
        False,
    )


def test_a_spreadsheet_finds_no_formula_in_the_csv(store, tmp_path):
    assert fairtable(store, "export", "--output", tmp_path / "results.CSV").exit_code == 0
    assert [path.name for path in tmp_path.iterdir()] == ["results.CSV"]
    content = (tmp_path / "results.CSV").read_bytes()
    assert content.startswith(b"\xef\xbb\xbfmatch_id,")
    rows = list(csv.DictReader(StringIO(content.decode("utf-8-sig"))))
    assert (rows[0]["player_name"], rows[0]["reference"]) == (
        """'=HYPERLINK("x");'@SUM(1)""",
        "'-2+3",
    )
    standings = store.over.host.match(store.over.id, "standings { seat place score }")["standings"]
    assert [
        {key: int(row[key]) for key in ("seat", "place", "score")} for row in rows[2:]
    ] == sorted(standings, key=lambda standing: standing["seat"])


def test_a_players_data_has_her_words_and_nobody_elses_and_the_export_is_logged(store):
    her = store.over.host
    text = fairtable(store, "export", "--player", her.id).stdout
    data = json.loads(text)
    assert [match["matchId"] for match in data["matches"]] == [store.running, store.over.id]
    over = data["matches"][1]
    assert over["commands"][1]["command"]["text"]["text"] == "A pony"
    assert [dispute["reason"]["text"] for dispute in over["disputes"]] == ["She peeked"]
    assert [rating["game"] for rating in data["ratings"]] == ["wishes"]
    assert "MATCH_FINISHED" in [notice["kind"] for notice in data["notices"]]
    assert data["account"]["history"][-1]["event"] == "EXPORTED"
    for others in (
        "A dragon",
        "A castle",
        "I did not",
        "Player 1",
        "HYPERLINK",
        store.over.players[1].id,
    ):
        assert others not in text
    own = json.loads(her.ask("{ myData }")["myData"])
    assert own | {"exportedAt": 0} == data | {"exportedAt": 0}
    assert fairtable(store, "export", "--player", store.over.id).exit_code == 1
    assert fairtable(store, "export", "--player", her.id, "--game", "wishes").exit_code == 2


def test_a_match_that_cannot_be_read_is_named_and_the_others_are_exported(store):
    damage = "UPDATE stored_events SET state = ? WHERE originator_id = ? AND originator_version = 1"
    store.deployment.tamper(damage, b"{}", f"match:{store.running}")
    result = fairtable(store, "export")
    assert [json.loads(line)["matchId"] for line in result.stdout.splitlines()] == [store.over.id]
    assert (result.exit_code, f"Match {store.running}: " in result.stderr) == (1, True)
