"""A token is not the account: what a thief can't do with one, and how a guest is rescued."""

import pytest

from domain.values.errors import Refusal
from service.players.auth.caller import Caller, Session
from service.players.auth.issuing import Issuing
from service.players.held import Held
from service.usecases.players.rescuing import Rescuing
from tests.harness import Client, refused
from tests.harness.wire import Clock
from tests.service.accounts.studio import (
    LOBBY,
    fresh_secret,
    me,
    mutate,
    new_secret,
    recover,
    renewed,
    signed_in,
)


def create(server, secret, name="Ada"):
    return signed_in(server.anonymous(), "createGuest", name=name, recoverySecret=secret)


def status(guest, secret):
    return mutate(guest, "checkRecoverySecret", "", secret=secret)


def told(player):
    notices = player.ask("{ myNotices { nodes { kind } } }")["myNotices"]["nodes"]
    return [notice["kind"] for notice in notices]


def offer(server, player_id):
    return server.call(server.app[Rescuing].offer(player_id)).code


def rescue(server, code, secret):
    return signed_in(server.anonymous(), "rescue", code=code, secret=secret)


def test_a_guest_is_created_with_her_secret_and_only_once(api):
    secret = fresh_secret()
    first, again = create(api, secret), create(api, secret)
    assert first.id == again.id == recover(api, secret).id == me(first)["id"]
    with refused("BAD_INPUT") as caught:
        create(api, "short")
    assert caught.value.field == "recoverySecret"


def test_creating_a_guest_with_a_secret_counts_as_a_try_at_it(embedded):
    server = embedded.serve(worker=False, rate_limits="on", secret_tries_per_minute=1)
    create(server, secret := fresh_secret())
    assert server.guest()
    with refused("RATE_LIMITED"):
        create(server, secret)


@pytest.mark.parametrize("guess", [None, "", "not the secret that she has"])
def test_her_token_alone_neither_replaces_her_secret_nor_links_nor_erases(studio, guess):
    thief = create(studio.one, secret := fresh_secret()).on(studio.other)
    for attempt in (
        lambda: new_secret(thief, guess),
        lambda: mutate(thief, "linkAccount", oidcToken=studio.user("thief").token, secret=guess),
        lambda: mutate(thief, "deleteMe", "{ playerId }", secret=guess),
    ):
        with refused("FORBIDDEN") as caught:
            attempt()
        assert caught.value.reason == "SECRET_NEEDED"
    mutate(recover(studio.one, secret), "deleteMe", "{ playerId }", secret=secret)


def test_rest_takes_the_secret_for_an_erasure_only_in_a_body(api):
    guest = create(api, secret := fresh_secret())
    assert api.http.delete("/v1/me", headers=guest.headers).json()["reason"] == "SECRET_NEEDED"
    erased = api.http.post("/v1/me/erasure", json={"secret": secret}, headers=guest.headers)
    assert erased.json()["playerId"] == guest.id


def test_a_new_secret_ends_her_other_sessions_and_is_logged_and_told(studio):
    her = create(studio.one, old := fresh_secret())
    other_device = recover(studio.other, old)
    with other_device.subscribe(LOBBY) as updates:
        next(updates)
        new = new_secret(her, old)
        with refused("UNAUTHENTICATED") as caught:
            list(updates)
    assert caught.value.reason == "SIGNED_OUT"
    with refused("UNAUTHENTICATED"):
        me(other_device)
    later = recover(studio.other, new)
    mutate(renewed(her), "setRecoverySecret", secret=new, current=old)
    assert [status(later, one) for one in (new, old)] == ["REGISTERED", "OTHER"]
    assert told(her) == ["SECRET_REPLACED"]
    history = studio.one.call(studio.one.app[Held].on(her.id))["history"]
    assert [(one["event"], one["origin"]) for one in history[1:]] == [("SECRET_SET", "REPLACEMENT")]


def test_a_first_secret_ends_no_session_and_leaves_a_trace(server):
    her = server.guest()
    other_session = server.with_role(player=her.id)
    assert status(her, fresh_secret()) == "NONE"
    new_secret(her)
    assert told(other_session) == ["TOKEN_ISSUED", "SECRET_SET"]


def test_a_rescue_shuts_the_thief_out_and_removes_his_link(studio):
    thief = studio.one.guest("Ada")
    his = new_secret(thief)
    linked = studio.user("a thief", studio.other)
    mutate(thief, "linkAccount", oidcToken=linked.token, secret=his)
    assert me(linked)["id"] == thief.id

    code, hers = studio.deployment.run("rescue", thief.id).stdout, fresh_secret()
    her = rescue(studio.one, code.lower(), hers)
    assert her.id == thief.id == rescue(studio.other, code, hers).id == recover(studio.one, hers).id
    assert told(her) == ["SECRET_SET", "ACCOUNT_LINKED", "TOKEN_ISSUED", "SECRET_REPLACED"]
    for session in (thief, linked):
        with refused("UNAUTHENTICATED"):
            me(session)
    for attempt in (lambda: recover(studio.one, his), lambda: rescue(studio.one, code, his)):
        with refused("NOT_FOUND"):
            attempt()

    mutate(her, "linkAccount", oidcToken=studio.user("her own").token, secret=hers)
    studio.clock.advance(seconds=2)
    assert me(studio.user("her own"))["id"] == her.id != me(studio.user("a thief"))["id"]


def test_a_rescue_code_ends_with_the_next_one_or_after_three_days(embedded):
    server = embedded.serve(worker=False, wiring={"now": (clock := Clock())})
    guest = server.guest()
    first, second = offer(server, guest.id), offer(server, guest.id)
    with refused("NOT_FOUND"):
        rescue(server, first, fresh_secret())
    clock.advance(days=3)
    with refused("NOT_FOUND"):
        rescue(server, second, fresh_secret())
    assert me(guest)


def test_only_a_guest_is_rescued(studio):
    studios = signed_in(studio.service, "signInPlayer", externalId="no guest").id
    for player_id in (studios, me(studio.user("no guest"))["id"], studio.admin.id):
        with pytest.raises(Refusal, match="no guest"):
            offer(studio.one, player_id)


def test_an_earlier_releases_token_for_a_studios_user_is_no_guests(studio):
    def with_old_token(player_id):
        bearer = Caller(player_id=player_id, is_guest=True, session=Session("old", 1))
        return Client(studio.one, studio.one.app[Issuing].same_session(bearer).token)

    query = 'mutation { signInPlayer(externalId: "supported") { player { id } } }'
    user = with_old_token(studio.service.ask(query)["signInPlayer"]["player"]["id"])
    guest = with_old_token(studio.one.guest().id)
    for attempt in (new_secret, lambda one: one.ask("mutation { renewToken { token } }")):
        with refused("FORBIDDEN"):
            attempt(user)
        assert attempt(guest)
