import json
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from uuid import uuid4

import pytest

from service.settings.seating import Seating
from tests.harness import ApiError, Party, eventually, refused
from tests.harness.company import ban, block, invite, two_replicas
from tests.harness.desk import delete_me
from tests.harness.sittings import flush

PER_HOST, FROM_STRANGERS = Seating().invitations_per_host, 5
AWAITING = """query($invitations: Boolean! = false, $first: Int! = 9, $after: String) {
    myMatches(awaitingMe: true, invitations: $invitations, first: $first, after: $after) {
        nodes { matchId } pageInfo { endCursor }
    }
}"""


@pytest.fixture(scope="module")
def replicas(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inviting")
    with two_replicas(request, folder, invitations_from_strangers=FROM_STRANGERS) as replicas:
        yield replicas


def opened_by(host, seats=2):
    return host.command("createMatch", game="glamour", seats=seats)["match"]["matchId"]


def invited_by(host, player):
    match_id = opened_by(host)
    invite(host, match_id, player)
    return match_id


def awaiting(player, **arguments):
    return [node["matchId"] for node in player.ask(AWAITING, **arguments)["myMatches"]["nodes"]]


def invitees(host, match_id):
    seats = host.match(match_id, "seats { invitee { id } }")["seats"]
    return [seat["invitee"]["id"] for seat in seats if seat["invitee"]]


def test_she_accepts_by_joining_and_needs_no_code(replicas, ada, bea):
    match_id = opened_by(ada, seats=3)
    update = invite(ada, match_id, bea, seat=2, commandId="ask")
    assert update["match"]["seats"][2] == {"reserved": True, "invitee": {"id": bea.id}}
    assert bea.match(match_id)["inviteCode"] is None
    assert bea.command("joinMatch", matchId=match_id)["match"]["mySeat"] == 2
    assert invite(ada.on(replicas.two), match_id, bea, seat=2, commandId="ask") == update
    assert awaiting(bea, invitations=True) == []


@pytest.mark.parametrize("end", ["declineSeat", "removePlayer", "cancelMatch"])
def test_an_invitation_ends_when_it_is_declined_or_withdrawn(ada, bea, end):
    match_id = invited_by(ada, bea)
    assert awaiting(bea, invitations=True) == [match_id]
    seat = {"seat": 1} if end == "removePlayer" else {}
    (bea if end == "declineSeat" else ada).command(end, matchId=match_id, **seat)
    assert awaiting(bea, invitations=True) == []
    with refused("WRONG_STATUS" if end == "cancelMatch" else "FORBIDDEN"):
        bea.command("joinMatch", matchId=match_id)


def test_a_withdrawn_invitation_is_told_and_bars_nobody(ada, bea):
    match_id = invited_by(ada, bea)
    ada.command("removePlayer", matchId=match_id, seat=1)
    notices = "{ myNotices { nodes { kind } } }"
    eventually(lambda: {"kind": "SEAT_LOST"} in bea.ask(notices)["myNotices"]["nodes"])
    invite(ada, match_id, bea)
    assert bea.command("joinMatch", matchId=match_id)["match"]["status"] == "PLAYING"
    assert ada.match(match_id, "audit { ok }")["audit"]["ok"]


def test_invitations_are_among_her_turns_only_on_request(replicas, ada, bea):
    turns = "subscription { myTurns(invitations: true) { nodes { matchId } } }"
    with bea.subscribe(turns) as pages:
        assert next(pages)["myTurns"]["nodes"] == []
        older = invited_by(ada, bea)
        assert next(pages)["myTurns"]["nodes"] == [{"matchId": older}]
    running = bea.command("createMatch", game="glamour", seats=2, firstSeat=0)["match"]["matchId"]
    bea.command("addBot", matchId=running)
    newer = invited_by(ada, bea)
    flush(replicas.one)
    assert awaiting(bea) == [running]
    assert awaiting(bea, invitations=True) == [newer, running, older]
    cursor = bea.ask(AWAITING, invitations=True, first=2)["myMatches"]["pageInfo"]["endCursor"]
    assert awaiting(bea, invitations=True, after=cursor) == [older]
    with bea.subscribe("subscription { myTurns { nodes { matchId } } }") as pages:
        assert next(pages)["myTurns"]["nodes"] == [{"matchId": running}]


def test_one_host_cannot_flood_her_from_two_replicas_at_once(replicas, ada, bea):
    def attempt(server):
        try:
            return invited_by(ada.on(server), bea)
        except ApiError as error:
            return error.code

    with ThreadPoolExecutor(8) as pool:
        outcomes = list(pool.map(attempt, replicas[:2] * 4))
    assert outcomes.count("FORBIDDEN") == 8 - PER_HOST
    assert len(awaiting(bea, invitations=True)) == PER_HOST


def test_declined_invitations_count_for_a_day(replicas, ada, bea):
    match_id = opened_by(ada)
    for _ in range(PER_HOST):
        invite(ada, match_id, bea)
        bea.command("declineSeat", matchId=match_id)
    with refused("FORBIDDEN"):
        invite(ada, match_id, bea)
    replicas.time.jump(24 * 60 * 60 + 1)
    assert invitees(ada, invited_by(ada, bea)) == [bea.id]


def test_accepted_invitations_do_not_count(ada, bea):
    for _ in range(PER_HOST + 2):
        joined = bea.command("joinMatch", matchId=invited_by(ada, bea))
        assert joined["match"]["status"] == "PLAYING"


def test_many_strangers_can_neither_flood_her_nor_crowd_out_a_rival(replicas):
    rival, her = Party(replicas.one).players
    for _ in range(FROM_STRANGERS):
        invited_by(replicas.one.guest(), her)
    with refused("FORBIDDEN"):
        invited_by(replicas.two.guest(), her)
    assert invitees(rival, invited_by(rival, her)) == [her.id]


def test_a_blocked_host_gets_the_refusal_that_any_host_may_get(replicas, ada, bea):
    busy, erased, banned = map(replicas.two.guest, "FEB")
    for _ in range(PER_HOST):
        invited_by(ada, busy)
    block(bea, ada)
    delete_me(erased)
    ban(replicas.two, banned)
    messages = set()
    for player in (busy, bea, erased, banned):
        with refused("FORBIDDEN") as caught:
            invited_by(ada, player)
        messages.add((caught.value.message, caught.value.reason))
    assert len(messages) == 1
    assert awaiting(bea, invitations=True) == []
    with refused("FORBIDDEN") as caught:
        invited_by(bea, ada)
    assert "Unblock" in caught.value.message


def test_a_block_declines_his_invitation_and_his_rematch_and_no_others(replicas, ada):
    party = Party(replicas.one)
    pest, her = party.players
    pest.command("resign", matchId=party.id)
    rematch = pest.command("rematch", matchId=party.id)["match"]["matchId"]
    his, friends = invited_by(pest, her), invited_by(ada, her)
    assert awaiting(her, invitations=True) == [friends, his, rematch]
    block(her.on(replicas.two), pest)
    assert awaiting(her, invitations=True) == [friends]
    assert invitees(pest, his) == []


def test_a_third_players_invitations_do_not_bring_her_and_a_blocked_player_together(
    replicas, ada, bea
):
    pest = replicas.two.guest()
    block(bea, pest)
    for first, second in ((pest, bea), (bea, pest)):
        match_id = opened_by(ada, seats=3)
        invite(ada, match_id, first)
        with refused("FORBIDDEN") as caught:
            invite(ada, match_id, second)
        assert caught.value.reason == "PLAYER_UNAVAILABLE"
    with refused("MATCH_FULL"):
        pest.command("joinMatch", inviteCode=ada.match(match_id)["inviteCode"])


def test_nobody_unknown_is_invited(ada):
    with refused("NOT_FOUND"):
        invited_by(ada, SimpleNamespace(id=str(uuid4())))


@pytest.mark.parametrize("cause", ["erasure", "ban"])
def test_the_seat_of_an_invitee_who_is_gone_becomes_free(replicas, ada, bea, cause):
    match_id = invited_by(ada, bea)
    delete_me(bea) if cause == "erasure" else ban(replicas.two, bea)
    eventually(lambda: invitees(ada, match_id) == [])


def test_her_data_lists_the_invitations_that_she_made_and_got(ada, bea):
    got, made = invited_by(ada, bea), invited_by(bea, ada)
    bea.command("declineSeat", matchId=got)
    held = json.loads(bea.ask("{ myData }")["myData"])["invitations"]
    listed = [(one["matchId"], one["hostId"], one["inviteeId"]) for one in held]
    assert listed == [(got, ada.id, bea.id), (made, bea.id, ada.id)]
