from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier

import pytest

from tests.harness import ApiError, Party, refused


@pytest.fixture
def replicas(cluster):
    return cluster.serve(), cluster.serve()


def race(calls):
    """Each call's result or error code, all started at the same instant."""
    barrier = Barrier(len(calls))

    def attempt(call):
        barrier.wait()
        try:
            return call()
        except ApiError as error:
            return error.code

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(attempt, calls))


def tally(outcomes):
    return Counter(outcome if isinstance(outcome, str) else "accepted" for outcome in outcomes)


def twenty_times(replicas, player, name, **given):
    return [partial(player.on(replicas[n % 2]).command, name, **given) for n in range(20)]


def test_of_twenty_racing_moves_with_one_seen_version_one_counts(replicas):
    table = Party(replicas[0])
    for version in range(3, 8):
        outcomes = race(twenty_times(replicas, table.mover, "play", **table.choose(table.mover)))
        assert tally(outcomes) == {"accepted": 1, "STALE_VERSION": 19}
        table.updates += [outcome for outcome in outcomes if not isinstance(outcome, str)]
        assert table.host.match(table.id)["version"] == version
    assert table.audit()["ok"]


def test_of_twenty_racing_joins_for_the_last_seat_one_is_seated(replicas):
    table = Party(replicas[0], seats=3, present=2)
    guests = [replicas[n % 2].guest() for n in range(20)]
    outcomes = race(
        [partial(guest.command, "joinMatch", inviteCode=table.code) for guest in guests]
    )
    assert tally(outcomes) == {"accepted": 1, "MATCH_FULL": 19}
    assert table.host.match(table.id)["version"] == 3


def test_racing_retries_of_one_command_all_get_its_one_outcome(replicas):
    host = replicas[0].guest()
    created = race(
        twenty_times(replicas, host, "createMatch", game="glamour", seats=2, commandId="a")
    )
    assert created == [created[0]] * 20
    assert len(host.ask("{ myMatches { nodes { matchId } } }")["myMatches"]["nodes"]) == 1

    table = Party(replicas[0])
    move = table.choose(table.mover)
    played = race(twenty_times(replicas, table.mover, "play", commandId="b", **move))
    assert played == [played[0]] * 20
    assert table.host.match(table.id)["version"] == played[0]["match"]["version"] == 3


def test_four_seats_that_move_at_the_same_instant_are_all_accepted(replicas):
    table = Party(replicas[0], "wishes", 4)
    players = [player.on(replicas[seat % 2]) for seat, player in enumerate(table.players)]
    played = set()
    while waiting := table.host.match(table.id)["waitingFor"]:
        moves = {seat: table.choose(players[seat]) for seat in waiting}
        if any(move["move"].startswith("write") for move in moves.values()):
            moves = {seat: move | {"move": "ready", "text": None} for seat, move in moves.items()}
        outcomes = race([partial(players[seat].command, "play", **moves[seat]) for seat in waiting])
        assert tally(outcomes) == {"accepted": 4}
        played |= {move["move"].split()[0] for move in moves.values()}
    assert {"give", "rank", "share"} <= played
    assert table.audit()["ok"]


def test_a_replica_with_a_stale_cache_neither_refuses_nor_conflicts(replicas):
    table = Party(replicas[0])
    while table.latest["waitingFor"]:
        table.move_to(replicas[len(table.updates) // 2 % 2])
        table.play()
    assert table.audit()["ok"]


def test_a_repeated_command_gives_its_first_outcome_after_a_restart_too(deployment):
    server = deployment.serve()
    table = Party(server, "wishes", 3, commandId="create")
    writing = {"matchId": table.id, "move": "write", "text": "A pony", "commandId": "write"}
    written = table.host.command("play", **writing)
    table.updates.append(written)
    table.play(4)
    server.stop()
    table.move_to(deployment.serve())
    rows = deployment.stored_rows()

    create = partial(table.host.command, "createMatch", game="wishes", commandId="create")
    assert create(seats=3) == table.updates[0]
    assert table.host.command("play", **writing) == written
    for other_input in ({"text": "A goat"}, {"move": "ready"}, {"seenVersion": 3}):
        with refused("COMMAND_ID_REUSED"):
            table.host.command("play", **writing | other_input)
    with refused("COMMAND_ID_REUSED"):
        create(seats=4)
    assert deployment.stored_rows() == rows


def test_a_command_id_is_the_players_own(server):
    first, second = (Party(server, commandId="same") for _ in range(2))
    assert first.id != second.id


def test_a_refused_command_does_not_use_up_its_id(server):
    table = Party(server)
    with refused("ILLEGAL_MOVE"):
        table.mover.command("play", matchId=table.id, move="fly", commandId="x")
    assert (
        table.mover.command("play", matchId=table.id, move="spin", commandId="x")["entry"][
            "version"
        ]
        == 3
    )
