"""A guest keeps her account: by a recovery secret or a link."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import jwt
import pytest

from service.players.finding import Finding
from service.players.held import Held
from tests.harness import ApiError, Client, Party, refused
from tests.harness.desk import delete_me
from tests.service.accounts.studio import me, mutate, new_secret, recover, renewed, signed_in


def link(guest, user):
    return mutate(guest, "linkAccount", oidcToken=user.token)


def test_a_recovery_secret_brings_her_back_to_her_seat_on_another_replica(studio):
    party = Party(studio.one)
    secret = new_secret(party.host)
    back = recover(studio.other, f" {secret}\r\n")
    assert renewed(back).match(party.id)["mySeat"] == 0
    assert secret not in studio.everything_stored()


def test_a_new_secret_replaces_the_old_one(server):
    guest = server.guest()
    old = new_secret(guest)
    new = new_secret(guest, old)
    mutate(guest, "setRecoverySecret", secret=new)
    assert recover(server, new).id == guest.id
    with refused("NOT_FOUND"):
        recover(server, old)


@pytest.mark.parametrize("secret", ["0123456789abcdefghijk", "a" * 40, "passwordpasswordpassword"])
def test_a_secret_that_is_short_or_repeats_itself_is_refused(studio, secret):
    with refused("BAD_INPUT") as caught:
        mutate(studio.one.guest(), "setRecoverySecret", secret=secret)
    assert caught.value.field == "secret"


def test_a_secret_that_is_taken_is_refused_and_both_players_keep_theirs(studio):
    ada, bea = studio.one.guest(), studio.other.guest()
    adas, beas = new_secret(ada), new_secret(bea)
    with refused("BAD_INPUT"):
        mutate(bea, "setRecoverySecret", secret=adas, current=beas)
    assert [recover(studio.one, secret).id for secret in (adas, beas)] == [ada.id, bea.id]


def test_tries_at_a_secret_count_against_one_rate_on_every_replica(studio):
    one, other = (studio.serve(rate_limits="on", secret_tries_per_minute=2) for _ in "12")
    secret = new_secret(one.guest())
    with refused("NOT_FOUND"):
        recover(other, "not the secret of anyone")
    with refused("RATE_LIMITED"):
        recover(one, secret)


def test_where_guests_are_off_clients_can_tell_and_no_secret_works(studio):
    closed, secret = studio.serve(guests="off"), new_secret(studio.one.guest())
    answers = [one.anonymous().ask("{ guestsAllowed }") for one in (studio.one, closed)]
    assert answers == [{"guestsAllowed": True}, {"guestsAllowed": False}]
    with refused("FORBIDDEN"):
        recover(closed, secret)


def test_a_linked_user_is_the_guest_with_her_name_and_matches(studio):
    party = Party(studio.one)
    for _ in range(2):
        link(party.host, studio.user("linked", name="Ada Lovelace"))
    studio.clock.advance(seconds=2)
    user = studio.user("linked", studio.other, name="Ada Lovelace")
    assert me(user) == me(party.host)
    assert me(user)["name"] == "Player 0"
    assert user.match(party.id)["mySeat"] == 0
    assert studio.other.call(studio.other.app[Finding].by_oidc_subject("linked")) == party.host.id
    with refused("WRONG_STATUS") as caught:
        link(party.host, studio.user("a second user"))
    assert caught.value.reason == "ALREADY_LINKED"


def test_a_user_who_is_a_player_already_is_not_linked_and_nothing_changes(studio):
    guest, user = studio.one.guest(), studio.user("taken", studio.other)
    before, rows = me(user), studio.deployment.stored_rows()
    with refused("WRONG_STATUS") as caught:
        link(guest, user)
    assert caught.value.reason == "ALREADY_A_PLAYER"
    assert (me(user), studio.deployment.stored_rows()) == (before, rows)


def test_a_link_that_races_a_first_sign_in_leaves_the_user_one_player(studio):
    with ThreadPoolExecutor(2) as threads:
        for number in range(8):
            guest, user = studio.one.guest(), studio.user(f"racer {number}", studio.other)
            linking, first = threads.submit(link, guest, user), threads.submit(me, user)
            linked = None
            with suppress(ApiError):
                linked = linking.result()
            assert (first.result()["id"] == guest.id) == (linked is not None)
            assert me(studio.user(f"racer {number}")) == first.result()


def test_a_bad_oidc_token_is_bad_input_so_that_a_client_keeps_her_own(studio):
    with refused("BAD_INPUT") as caught:
        link(studio.one.guest(), studio.user("elsewhere", aud="another"))
    assert "another audience" in caught.value.message


def test_a_linked_user_who_was_erased_comes_back_as_a_new_player(studio):
    guest, user = studio.one.guest(), studio.user("forgotten", studio.other)
    link(guest, user)
    delete_me(guest)
    with refused("UNAUTHENTICATED"):
        me(user)
    studio.clock.advance(seconds=2)
    assert me(studio.user("forgotten"))["id"] != guest.id


def test_the_operators_plain_token_is_short_and_final_and_logged(punctual_studio):
    studio = punctual_studio
    guest = studio.one.guest()
    printed = studio.deployment.run("token", "--player", guest.id)
    back = Client(studio.other, printed.stdout.strip())
    assert back.ask("{ myRoles }") == {"myRoles": []}
    assert me(back)["id"] == guest.id
    claims = jwt.decode(back.token, options={"verify_signature": False})
    assert claims["exp"] <= time.time() + 3600
    for keep in (renewed, new_secret, lambda one: link(one, studio.user("the operator's own"))):
        with refused("FORBIDDEN"):
            keep(back)
    studio.one.with_role("referee", player=guest.id)
    history = studio.other.call(studio.other.app[Held].on(guest.id))["history"]
    assert [(one["event"], one["roles"]) for one in history[1:]] == [
        ("TOKEN_ISSUED", []),
        ("TOKEN_ISSUED", ["referee"]),
    ]


def test_erasure_leaves_no_key_own_block_or_reason_of_hers_in_any_table(studio):
    guest, friend = studio.one.guest("Zephyrine"), studio.one.guest()
    secret = new_secret(guest)
    user = signed_in(studio.service, "signInPlayer", externalId="pupil-4711")
    mutate(guest, "renameMe", name="Zephyr")
    mutate(guest, "blockPlayer", id=friend.id)
    mutate(friend, "blockPlayer", id=user.id)
    mutate(studio.admin, "banPlayer", id=user.id, reason="Rude at Maple School")
    held = [studio.other.call(studio.other.app[Held].on(one.id)) for one in (guest, user)]
    assert [(one["externalId"], one["hasRecoverySecret"]) for one in held] == [
        (None, True),
        ("pupil-4711", False),
    ]
    assert [one["blockedPlayerIds"] for one in held] == [[friend.id], []]
    assert [one.get("name") for one in held[0]["history"]] == ["Zephyrine", None, "Zephyr"]
    assert held[1]["history"][-1]["reason"] == "Rude at Maple School"
    both = (guest.id, user.id)
    keys = studio.deployment.sql("SELECT digest FROM sign_in_keys WHERE player_id IN (?, ?)", *both)
    traces = ["Zephyr", "pupil-4711", "Maple School", *(digest for (digest,) in keys)]
    stored = studio.everything_stored()
    assert [trace in stored for trace in traces] == [True] * 5

    for player_id in both:
        mutate(studio.admin.on(studio.other), "erasePlayer", "{ playerId }", id=player_id)
    stored = studio.everything_stored()
    blocks = "SELECT blocked, heir FROM blocks WHERE ? IN (blocker, blocked)"
    ((still_blocked, digest),) = studio.deployment.sql(blocks, friend.id)
    assert (still_blocked, [trace for trace in traces if trace in stored]) == (user.id, [digest])
    mutate(friend, "unblockPlayer", id=user.id)
    assert digest not in studio.everything_stored()
    with refused("NOT_FOUND"):
        recover(studio.one, secret)
    assert signed_in(studio.service, "signInPlayer", externalId="pupil-4711").id != user.id
