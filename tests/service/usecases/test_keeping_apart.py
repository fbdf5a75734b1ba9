"""Blocks and removals in the waiting room and the lobby, and the races with a join."""

import asyncio
import json
from contextlib import contextmanager

import pytest

from service.matches.writer import Writer
from service.store.streams import Streams
from tests.harness import Party, refused
from tests.harness.company import block, invite
from tests.harness.desk import record, verified
from tests.harness.sittings import seats


@contextmanager
def just_before(server, monkeypatch, part, method, action):
    """Does `action` once, when the server is about to call that method."""
    owner, pending = server.app[part], [action]
    original = getattr(owner, method)

    async def delayed(*arguments):
        if pending:
            await asyncio.to_thread(pending.pop())
        return await original(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(owner, method, delayed)
        yield
    assert not pending


def people(table):
    found = table.host.match(table.id, "seats { player { id } }")["seats"]
    return [seat["player"] and seat["player"]["id"] for seat in found]


def lobby(player):
    nodes = player.ask("{ lobby(first: 100) { nodes { matchId } } }")["lobby"]["nodes"]
    return {node["matchId"] for node in nodes}


def test_a_blocked_players_join_is_refused_if_she_sits_down_first(server, monkeypatch):
    table, her, pest = Party(server, seats=3, present=1), server.guest(), server.guest()
    block(her, pest)

    def she_joins():
        her.command("joinMatch", inviteCode=table.code)

    with just_before(server, monkeypatch, Writer, "submit", she_joins), refused("MATCH_FULL"):
        pest.command("joinMatch", inviteCode=table.code)
    assert people(table) == [table.host.id, her.id, None]


def test_an_invitee_who_has_just_declined_cannot_join(server, monkeypatch):
    table, invitee = Party(server, present=1), server.guest()
    invite(table.host, table.id, invitee)

    def declines():
        invitee.command("declineSeat", matchId=table.id)

    with just_before(server, monkeypatch, Writer, "submit", declines), refused("FORBIDDEN"):
        invitee.command("joinMatch", matchId=table.id)


def test_a_block_that_comes_while_his_join_commits_unseats_him(server, monkeypatch):
    table, pest = Party(server, seats=3, present=1), server.guest()
    with just_before(server, monkeypatch, Streams, "commit", lambda: block(table.host, pest)):
        pest.command("joinMatch", inviteCode=table.code)
    assert people(table) == [table.host.id, None, None]


def test_the_lobby_shows_neither_the_others_table(server):
    tables = [Party(server, seats=3, present=2, visibility="PUBLIC") for _ in range(2)]
    her, pest = tables[0].players[1], tables[1].host
    block(her, pest)
    both = {table.id for table in tables}
    assert [lobby(one) & both for one in (her, pest)] == [{tables[0].id}, {tables[1].id}]
    assert lobby(tables[0].host) >= both


def test_a_hosts_block_frees_his_seat_or_his_invitation(server):
    table, invitee = Party(server, seats=4, present=2), server.guest()
    invite(table.host, table.id, invitee)
    for pest in (table.players[1], invitee):
        block(table.host, pest)
    assert people(table) == [table.host.id, None, None, None]
    assert not any(seats(table, "reserved"))


@pytest.mark.parametrize("blocked", [0, 1])
def test_a_guest_who_blocks_someone_in_the_waiting_room_leaves_it(server, blocked):
    table = Party(server, seats=4, present=3)
    block(table.players[2], table.players[blocked])
    assert people(table) == [table.host.id, table.players[1].id, None, None]


def test_removing_a_player_replaces_the_invite_code(server):
    table, codes = Party(server, seats=3, present=1), []
    for _ in range(2):
        codes.append(table.host.match(table.id)["inviteCode"])
        server.guest().command("joinMatch", inviteCode=codes[-1])
        removal = {"matchId": table.id, "seat": 1, "commandId": codes[-1]}
        removed = table.host.command("removePlayer", **removal)
        assert table.host.command("removePlayer", **removal) == removed
        for old in codes:
            with refused("NOT_FOUND"):
                server.guest().command("joinMatch", inviteCode=old)
            with refused("NOT_FOUND"):
                server.anonymous().ask(f'{{ invitation(code: "{old}") {{ matchId }} }}')
    table.host.command("addBot", matchId=table.id)
    code = table.host.command("removePlayer", matchId=table.id, seat=1)["match"]["inviteCode"]
    assert code == removed["match"]["inviteCode"]
    server.guest().command("joinMatch", inviteCode=code)
    table.host.command("cancelMatch", matchId=table.id)
    assert verified(record(table.host, table.id)).ok


def test_her_data_lists_the_matches_that_she_left_or_was_removed_from(server):
    her, tables = server.guest(), [Party(server, seats=3, present=1) for _ in range(3)]
    for table in tables:
        her.command("joinMatch", inviteCode=table.code)
    for table in tables[:2]:
        her.command("leaveMatch", matchId=table.id)
    her.command("joinMatch", inviteCode=tables[0].code)
    tables[2].host.command("removePlayer", matchId=tables[2].id, seat=1)
    listed = [
        (
            match["matchId"],
            bool(match["seat"]),
            [one["command"]["type"] for one in match["commands"]],
        )
        for match in json.loads(her.ask("{ myData }")["myData"])["matches"]
    ]
    assert sorted(listed) == sorted(
        [
            (tables[0].id, True, ["JoinMatch", "LeaveMatch", "JoinMatch"]),
            (tables[1].id, False, ["JoinMatch", "LeaveMatch"]),
            (tables[2].id, False, ["JoinMatch"]),
        ]
    )
