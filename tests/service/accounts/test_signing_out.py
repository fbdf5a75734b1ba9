import pytest

from service.players.auth.tokens import TOKEN_TYPE
from service.players.daily_limits import SIGN_OUTS_A_DAY
from service.players.keys import Keys
from tests.harness import Client, refused
from tests.service.accounts.studio import LOBBY, me, new_secret, recover, renewed, sign_out


def as_release_1_0_issued(guest, studio, seconds):
    expiry = int(studio.clock().timestamp()) + seconds
    claims = {"iss": "fairtable", "aud": "fairtable", "sub": guest.id, "exp": expiry}
    token = studio.one.app[Keys].signing.sign(TOKEN_TYPE, claims | {"roles": [], "guest": True})
    return Client(studio.one, token, guest.id)


@pytest.fixture(params=["ours", "1.0", "oidc"])
def devices(request, studio):
    """One player's phone and tablet, and a way for her to sign in afresh."""
    if request.param == "oidc":
        name = request.node.name
        return studio.user(name), studio.user(name), lambda: studio.user(name)
    guest = studio.one.guest()
    secret = new_secret(guest)
    if request.param == "1.0":
        phone, tablet = (as_release_1_0_issued(guest, studio, left) for left in (900, 901))
    else:
        phone, tablet = guest, recover(studio.one, secret)
    return phone, tablet, lambda: recover(studio.one, secret)


def test_signing_out_ends_that_token_and_its_socket_on_every_replica(studio, devices):
    phone, tablet, _ = devices
    with phone.on(studio.other).subscribe(LOBBY) as updates:
        next(updates)
        sign_out(phone)
        with refused("UNAUTHENTICATED") as caught:
            list(updates)
    assert caught.value.reason == "SIGNED_OUT"
    for replica in (studio.one, studio.other):
        with refused("UNAUTHENTICATED"):
            me(phone.on(replica))
        assert me(tablet.on(replica))


def test_signing_out_everywhere_ends_all_her_tokens_but_not_later_ones(studio, devices):
    phone, tablet, sign_in = devices
    player = me(phone)
    with tablet.on(studio.other).subscribe(LOBBY) as updates:
        next(updates)
        sign_out(phone, everywhere=True)
        with refused("UNAUTHENTICATED"):
            list(updates)
    studio.clock.advance(seconds=2)
    assert me(sign_in().on(studio.other)) == player
    for device in (phone, tablet):
        with refused("UNAUTHENTICATED"):
            me(device.on(studio.other))


def test_a_token_and_its_renewals_end_together(studio):
    old = as_release_1_0_issued(studio.one.guest(), studio, 900)
    middle = renewed(old)
    new = renewed(middle)
    sign_out(middle)
    for device in (old, new):
        with refused("UNAUTHENTICATED"):
            me(device.on(studio.other))


def test_a_token_stays_ended_however_its_signature_is_spelled(studio):
    guest = as_release_1_0_issued(studio.one.guest(), studio, 900)
    padded = Client(studio.other, f"{guest.token}==")
    assert me(padded)
    sign_out(guest)
    with refused("UNAUTHENTICATED"):
        me(padded)


def test_a_token_without_iat_can_end_itself_but_not_all_others(studio):
    user = studio.user("undated", iat=None)
    with refused("BAD_INPUT"):
        sign_out(user, everywhere=True)
    sign_out(user)
    with refused("UNAUTHENTICATED"):
        me(user.on(studio.other))


def test_her_stream_grows_only_so_fast_and_she_can_still_sign_out_everywhere(studio):
    guest = studio.one.guest()
    secret = new_secret(guest)
    for _ in range(SIGN_OUTS_A_DAY):
        sign_out(recover(studio.other, secret))
    with refused("RATE_LIMITED"):
        sign_out(guest)
    sign_out(guest, everywhere=True)
    with refused("UNAUTHENTICATED"):
        me(guest.on(studio.other))
