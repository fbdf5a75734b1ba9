import json

import pytest

from domain.game.catalogue import installed_games
from projections.redis.keyspace import Keyspace
from tests.harness import Party, refused

EDITION = "edition { name } editionHash table { summary }"


@pytest.mark.parametrize("fate", ["changed", "deleted"])
def test_a_match_outlives_its_editions_file(deployment, tmp_path, fate):
    folder = tmp_path / "editions"
    folder.mkdir()
    board = json.loads(installed_games().latest("glamour").standard_edition_file.read_text())
    file = folder / "attic.json"
    file.write_text(json.dumps(board | {"name": "From the attic", "goalPoints": 3}))
    server = deployment.serve(editions_dir=folder)
    games = server.anonymous().ask("{ games { id editions { key } } }")["games"]
    assert {"id": "glamour", "editions": [{"key": "standard"}, {"key": "attic"}]} in games
    table = Party(server, "glamour", edition="attic").play(3)
    before = table.host.match(table.id, EDITION)
    assert before["edition"]["name"] == "From the attic"
    server.call(server.app[Keyspace].redis.flushall())
    server.stop()

    if fate == "changed":
        file.write_text(json.dumps(board | {"name": "Another"}))
    else:
        file.unlink()
    table.move_to(deployment.serve(editions_dir=folder))
    assert table.host.match(table.id, EDITION) == before
    assert table.finish().audit()["ok"]
    if fate == "deleted":
        with refused("BAD_INPUT"):
            table.host.command("createMatch", game="glamour", seats=2, edition="attic")


def test_the_log_keeps_an_edition_once(server):
    for _ in range(3):
        Party(server, "wishes", 3, present=1)
    kept = server.deployment.sql("SELECT count(*) FROM stored_events WHERE topic = 'edition.kept'")
    assert kept == [(1,)]
