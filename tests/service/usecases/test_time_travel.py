"""A match as other viewers saw it, and the writing that stays private even then (WI-11)."""

import json

import pytest

from domain.testing.local_match import numbered_seed
from tests.harness import Deployment, Party, refused
from tests.harness.desk import record
from tests.harness.everything import everything

ALL_OF_IT = everything("Match", prefixes=["Wishes"])
TABLE = f"table {{ {everything('Table', prefixes=['Wishes'])} }} legalMoves {{ notation }}"
SEED = numbered_seed(40)  # It deals the written wish to seat 1.
WISH = "Quince wishes for wings"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("server")) as deployment:
        yield deployment.serve(worker=False, words="everywhere", wiring={"new_seed": lambda: SEED})


@pytest.fixture(scope="module")
def finished(server):
    """Seat 0 writes a wish. Seat 1 is dealt it and discards it, and seat 2 never meets it."""
    table = Party(server, "wishes", 3, visibility="PUBLIC")
    table.updates.append(table.host.command("play", matchId=table.id, move="write", text=WISH))
    table.seen = {}
    while table.latest["waitingFor"]:
        seen = table.mover.match(table.id, f"version mySeat {TABLE}")
        table.seen[seen.pop("version"), seat := seen.pop("mySeat")] = seen
        hand = seen["table"]["diaries"][seat]["secrets"]["hand"]
        kept = {str(card["number"]) for card in hand if WISH in str(card)}
        moves = [move["notation"] for move in seen["legalMoves"] if move["notation"] != "write"]
        move = next(move for move in moves if not kept & set(move.split()))
        table.updates.append(table.mover.command("play", matchId=table.id, move=move))
    assert {seat for (_, seat), seen in table.seen.items() if WISH in str(seen)} == {0, 1}
    return table


def test_a_seats_view_of_any_version_is_what_that_seat_saw_then(server, finished):
    referee = server.with_role("referee")
    for (version, seat), seen in finished.seen.items():
        assert referee.match(finished.id, TABLE, version=version, asSeat=seat) == seen


def test_the_whole_truth_opens_every_diary_to_anyone_who_may_watch(server, finished):
    table = server.guest().match(finished.id, TABLE, version=10, wholeTruth=True)["table"]
    assert all(diary["secrets"]["hand"] for diary in table["diaries"])


def test_unshared_writing_reaches_its_author_holder_and_referees_on_every_path(server, finished):
    seated_readers = finished.players[:2]
    for reader in (*seated_readers, server.with_role("referee")):
        seen = reader.match(finished.id, ALL_OF_IT, wholeTruth=True)
        entries = seen["entries"]["nodes"]
        assert WISH in str(seen["table"])
        assert WISH in [entry["text"] for entry in entries]
        assert WISH in str([entry["effects"] for entry in entries])
        assert WISH not in record(reader, finished.id)


def test_unshared_writing_reaches_nobody_else_on_any_path(server, finished):
    held_at = min(at for (at, seat), seen in finished.seen.items() if seat and WISH in str(seen))
    third = finished.players[2]
    for reader in (server.with_role("referee", player=third.id), server.guest()):
        for viewer in ({}, {"wholeTruth": True}, {"asSeat": 0}, {"asSeat": 1}):
            for version in (held_at, None):
                seen = reader.match(finished.id, f"{ALL_OF_IT} record", version=version, **viewer)
                assert WISH not in json.dumps(seen)
    with third.follow(
        finished.id, everything("MatchUpdate", prefixes=["Wishes"]), afterVersion=0
    ) as updates:
        assert WISH not in str(list(updates))


def test_other_eyes_are_refused_until_the_end_and_where_they_make_no_sense(server, finished):
    running = Party(server, "wishes", 3, visibility="PUBLIC").play(3)
    for client in (running.host, server.guest()):
        for viewer in ({"asSeat": 1}, {"wholeTruth": True}, {"wholeTruth": True, "version": 1}):
            with refused("FORBIDDEN"):
                client.match(running.id, **viewer)
    for viewer in ({"asSeat": 3}, {"asSeat": -1}, {"asSeat": 0, "wholeTruth": True}):
        with refused("BAD_INPUT"):
            finished.host.match(finished.id, **viewer)
