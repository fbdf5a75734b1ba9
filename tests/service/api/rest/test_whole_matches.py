import pytest

from domain.game.catalogue import Catalogue
from tests import ROOT
from tests.harness import Client
from tests.service.api.rest.client import Rest, contract_of, play_out


def guest(server, name):
    credentials = Rest(server.anonymous()).post("/guests", name=name)
    return Rest(Client(server, credentials["token"], credentials["player"]["id"]))


def finish_a_match(server, game, seats):
    host, *others = players = [guest(server, f"Player {seat}") for seat in range(seats)]
    updates = [host.post("/matches", game=game, seats=seats)]
    path = f"/matches/{updates[0]['match']['matchId']}"
    code = updates[0]["match"]["inviteCode"]
    updates += [player.post(f"/invitations/{code}/join") for player in others]
    updates += play_out(players, updates[-1]["match"])

    assert host.get(path)["status"] == "FINISHED"
    audit = host.get(f"{path}/audit")
    assert "only the server's word" in audit.pop("proves")[0]
    assert audit == {"ok": True, "entriesChecked": len(updates), "findings": []}
    hashes, page = [], {"hasNextPage": True, "endCursor": "0"}
    while page["hasNextPage"]:
        entries = host.get(f"{path}/entries", first=20, after=page["endCursor"], wholeTruth=True)
        hashes += [entry["hash"] for entry in entries["nodes"]]
        page = entries["pageInfo"]
    assert hashes == [update["entry"]["hash"] for update in updates]
    return host.get(path)["table"], host.get(f"{path}/edition")


@pytest.mark.parametrize(
    ("game", "seats", "prefix"),
    [("friends-forever", 2, "FriendsForever"), ("glamour", 2, "Glamour"), ("wishes", 3, "Wishes")],
)
def test_clients_finish_a_match_and_every_reply_fits_the_schema(server, game, seats, prefix):
    table, edition = finish_a_match(server, game, seats)
    assert (table["type"], edition["type"]) == (f"{prefix}Table", f"{prefix}Edition")


def test_a_plug_in_game_is_served_and_described_with_no_change(embedded, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples" / "plugin")
    from fairtable_cups import GAME

    server = embedded.serve(wiring={"catalogue": Catalogue([GAME])})
    table, _ = finish_a_match(server, GAME.id, GAME.min_seats)
    assert table["type"] == "CupsTable"
    assert "CupsTable" in contract_of(server).document["components"]["schemas"]
