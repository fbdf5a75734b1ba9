import json
from datetime import timedelta

import pytest

from tests.harness import Party, eventually, refused
from tests.service.accounts.studio import LOBBY, me, mutate, new_secret, recover, signed_in

BAN = "query($id: ID!) { ban(id: $id) { until reason by { id } } }"


def ban(official, player_id, reason="Cheating", **until):
    mutate(official, "banPlayer", id=player_id, reason=reason, **until)


def test_a_ban_ends_her_token_and_her_socket_on_another_replica(studio):
    guest = studio.other.guest()
    secret = new_secret(guest)
    with guest.subscribe(LOBBY) as updates:
        next(updates)
        ban(studio.service, guest.id)
        with refused("FORBIDDEN") as caught:
            list(updates)
    assert caught.value.reason == "BANNED"
    for attempt in (lambda: me(guest), lambda: recover(studio.other, secret)):
        with refused("FORBIDDEN"):
            attempt()


@pytest.mark.parametrize("is_guest", [True, False])
def test_a_banned_player_reads_why_and_until_when_and_her_data(studio, is_guest):
    player = studio.other.guest() if is_guest else studio.user("reader", studio.other)
    query, player_id = "{ myBan { until reason } }", me(player)["id"]
    assert player.ask(query) == {"myBan": None}
    ban(studio.admin, player_id, until="2099-01-01T00:00:00Z")
    told = {"until": "2099-01-01T00:00:00+00:00", "reason": "Cheating"}
    assert player.ask(query) == {"myBan": told}
    history = json.loads(player.ask("{ myData }")["myData"])["account"]["history"]
    assert history[-1]["reason"] == "Cheating"
    with refused("FORBIDDEN"):
        me(player)


def test_a_banned_guest_without_a_token_is_told_why_as_she_signs_in(studio):
    guest = studio.other.guest()
    secret = new_secret(guest)
    ban(studio.admin, guest.id, until="2099-01-01T00:00:00Z")
    with refused("FORBIDDEN") as caught:
        recover(studio.other, secret)
    assert caught.value.reason == "BANNED"
    assert "until 2099-01-01 00:00 UTC. The reason: Cheating" in caught.value.message


def test_a_signed_out_token_reads_nothing_of_a_banned_player(studio):
    guest = studio.other.guest()
    guest.ask("mutation { signOut(everywhere: true) }")
    ban(studio.admin, guest.id)
    for query in ("{ myBan { reason } }", "{ myData }"):
        with refused("UNAUTHENTICATED"):
            guest.ask(query)


def test_a_ban_outlasts_a_fresh_oidc_token_and_once_lifted_she_signs_in_again(studio):
    old = studio.user("cheat", studio.other)
    player = me(old)
    ban(studio.admin, player["id"])
    studio.clock.advance(seconds=2)
    with refused("FORBIDDEN"):
        me(studio.user("cheat", studio.other))
    mutate(studio.admin, "unbanPlayer", id=player["id"])
    assert me(studio.user("cheat", studio.other)) == player
    with refused("UNAUTHENTICATED"):
        me(old)


def test_the_studios_server_gets_no_token_for_a_banned_user(studio):
    user = signed_in(studio.service, "signInPlayer", externalId="banned")
    ban(studio.service, user.id)
    with refused("FORBIDDEN"):
        signed_in(studio.service.on(studio.other), "signInPlayer", externalId="banned")


def test_a_timed_ban_runs_out_and_a_guest_has_her_account_back(studio):
    guest = studio.other.guest()
    until = (studio.clock() + timedelta(hours=1)).replace(microsecond=0)
    ban(studio.admin, guest.id, until=until.isoformat())
    rows = studio.deployment.stored_rows()
    ban(studio.admin, guest.id, until=until.isoformat())
    assert studio.deployment.stored_rows() == rows
    told = studio.service.on(studio.other).ask(BAN, id=guest.id)["ban"]
    assert told["until"].startswith(f"{until:%Y-%m-%dT%H:%M:%S}")
    assert (told["reason"], told["by"]) == ("Cheating", {"id": studio.admin.id})
    with refused("FORBIDDEN") as caught:
        me(guest)
    assert f"{until:%H:%M}" in caught.value.message
    studio.clock.advance(seconds=3600)
    assert me(guest)["id"] == guest.id
    assert studio.admin.ask(BAN, id=guest.id) == {"ban": None}


@pytest.mark.parametrize(
    "until", ["2001-01-01T00:00:00Z", "2999-01-01T00:00:00", "9999-12-31T23:59:59-10:00"]
)
def test_an_end_that_is_past_or_has_no_time_zone_is_refused(studio, until):
    guest = studio.one.guest()
    with refused("BAD_INPUT"):
        ban(studio.admin, guest.id, until=until)
    assert me(guest)


def test_a_ban_forfeits_her_running_seats_and_frees_her_waiting_ones(studio):
    running, waiting = Party(studio.other), Party(studio.other, seats=3, present=1)
    rival, cheat = running.players
    cheat.command("joinMatch", inviteCode=waiting.code)
    ban(studio.admin.on(studio.other), cheat.id)
    eventually(lambda: rival.match(running.id)["status"] == "FINISHED")
    assert rival.match(running.id, "seats { forfeited }")["seats"][1] == {"forfeited": "BANNED"}
    assert running.audit()["ok"]
    seats = "seats { player { id } }"
    eventually(lambda: waiting.host.match(waiting.id, seats)["seats"][1]["player"] is None)


def test_a_banned_player_is_off_the_leaderboard_until_the_ban_is_lifted(studio):
    party = Party(studio.one, "wishes", 3, visibility="PUBLIC").finish()
    cheat, rival = party.winners[0], studio.other.guest()

    def is_listed():
        board = rival.ask('{ leaderboard(game: "wishes") { nodes { player { id } } } }')
        return {"player": {"id": cheat.id}} in board["leaderboard"]["nodes"]

    eventually(is_listed)
    ban(studio.admin, cheat.id)
    eventually(lambda: not is_listed())
    mutate(studio.admin, "unbanPlayer", id=cheat.id)
    eventually(is_listed)
