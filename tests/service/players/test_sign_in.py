from concurrent.futures import ThreadPoolExecutor

import jwt
import pytest

from domain.values.errors import Refusal
from service.settings import read_settings
from tests.harness import Client, Deployment, Party, refused
from tests.harness.issuer import AUDIENCE, Issuer
from tests.harness.wire import Clock


@pytest.fixture
def issuer():
    issuer = Issuer(Clock())
    yield issuer
    issuer.stop()


def serve(deployment, issuer, **settings):
    named = {"guests": "on", "oidc_name_claim": "name"}
    return serve_by_default(deployment, issuer, **named | settings)


def serve_by_default(deployment, issuer, **settings):
    oidc = {"oidc_issuer": issuer.url, "oidc_audience": AUDIENCE}
    return deployment.serve(worker=False, wiring={"now": issuer.clock}, **oidc | settings)


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    """A server and its issuer, for tests that leave both as they were."""
    issuer = Issuer(Clock())
    issuer.add_key("rsa", "RS256")
    issuer.add_key("edwards", "EdDSA")
    issuer.add_key("unpublished", publish=False)
    with Deployment(tmp_path_factory.mktemp("studio")) as deployment:
        yield serve(deployment, issuer), issuer
    issuer.stop()


def me(server, token):
    return Client(server, token).ask("{ me { id name } }")["me"]


def test_a_user_is_one_player_on_every_replica_and_the_log_knows_nothing_of_her(cluster, issuer):
    replicas = [serve(cluster, issuer), serve(cluster, issuer)]
    tokens = [issuer.token(name="Ada Lovelace", jti=str(number)) for number in range(6)]
    with ThreadPoolExecutor(6) as threads:
        players = list(threads.map(me, replicas * 3, tokens))
    assert players == [{"id": players[0]["id"], "name": "Ada Lovelace"}] * 6
    Client(replicas[0], tokens[0]).command("createMatch", game="glamour", seats=2)
    log = repr(cluster.sql("SELECT * FROM stored_events"))
    assert players[0]["id"] in log and "ada-at-home" not in log and "Lovelace" not in log
    assert me(replicas[0], issuer.token(sub="bea"))["id"] != players[0]["id"]


@pytest.mark.parametrize("kid", ["first", "rsa", "edwards"])
def test_each_family_of_keys_counts_with_its_kid_or_without(studio, kid):
    server, issuer = studio
    assert me(server, issuer.token(kid)) == me(server, issuer.token(kid, {"typ": "at+jwt"}))


BAD_TOKENS = {
    "expired": lambda issuer: issuer.token(exp=int(issuer.clock().timestamp()) - 1),
    "not yet valid": lambda issuer: issuer.token(nbf=issuer.clock().timestamp() + 600),
    "no expiry": lambda issuer: issuer.token(exp=None),
    "absurd expiry": lambda issuer: issuer.token(exp=1e30),
    "no subject": lambda issuer: issuer.token(sub=None),
    "half a character": lambda issuer: issuer.token(sub="\ud800"),
    "wrong audience": lambda issuer: issuer.token(aud="another-api"),
    "no audience": lambda issuer: issuer.token(aud=None),
    "wrong issuer": lambda issuer: issuer.token(iss=issuer.url + "other"),
    "alg none": lambda issuer: jwt.encode(issuer.claims(), None, "none", {"kid": "first"}),
    "shared secret": lambda issuer: jwt.encode(
        issuer.claims(), "s" * 32, "HS256", {"kid": "first"}
    ),
    "unknown key": lambda issuer: issuer.token("unpublished"),
    "another's kid": lambda issuer: issuer.token("unpublished", {"kid": "first"}),
    "another family's kid": lambda issuer: issuer.token("first", {"kid": "rsa"}),
    "posing as ours": lambda issuer: issuer.token(headers={"typ": "fairtable-token+jwt"}),
    "logout": lambda issuer: issuer.token(headers={"typ": "logout+jwt"}),
    "logout, in full": lambda issuer: issuer.token(headers={"typ": "application/Logout+JWT"}),
    "logout, untyped": lambda issuer: issuer.token(
        events={"http://schemas.openid.net/event/backchannel-logout": {}}
    ),
    "nonsense": lambda issuer: "a.b.c",
}


@pytest.mark.parametrize("flaw", BAD_TOKENS)
def test_a_flawed_token_is_refused(studio, flaw):
    server, issuer = studio
    with refused("UNAUTHENTICATED"):
        me(server, BAD_TOKENS[flaw](issuer))


@pytest.mark.parametrize("claim", ["iss", "aud", "sub", "exp"])
def test_a_missing_claim_is_named(studio, claim):
    server, issuer = studio
    with refused("UNAUTHENTICATED") as caught:
        me(server, issuer.token(**{claim: None}))
    assert f"has no `{claim}` claim" in caught.value.message


def test_any_listed_audience_counts(embedded, issuer):
    server = serve(embedded, issuer, oidc_audience="web app, phone")
    assert me(server, issuer.token(aud="web app")) == me(server, issuer.token(aud=["x", "phone"]))
    with refused("UNAUTHENTICATED"):
        me(server, issuer.token(aud="web"))


def test_a_receipt_is_no_token(api, studio):
    for server in (api, studio[0]):
        with refused("UNAUTHENTICATED"):
            me(server, Party(server).updates[0]["entry"]["receipt"])


@pytest.mark.parametrize(
    ("claimed", "name"),
    [(None, "Player"), (7, "Player"), (" A\0d\ud800a\n", "Ada"), ("é" * 99, "é" * 60)],
    ids=["missing", "a number", "controls", "long"],
)
def test_an_odd_name_does_not_keep_her_out(studio, claimed, name):
    server, issuer = studio
    assert me(server, issuer.token(sub=ascii(claimed), name=claimed))["name"] == name


@pytest.mark.parametrize(
    ("claim", "claims"),
    [
        ("roles", {"roles": ["referee", "gardener", {}]}),
        ("scope", {"scope": "openid referee", "roles": ["admin"]}),
        ("resource_access.my.app.roles", {"resource_access": {"my.app": {"roles": ["referee"]}}}),
        ("https://example.com/roles", {"https://example.com/roles": ["referee"]}),
    ],
)
def test_roles_come_from_the_configured_claim(embedded, issuer, claim, claims):
    server = serve(embedded, issuer, oidc_roles_claim=claim)
    assert Client(server, issuer.token(**claims)).ask("{ myRoles }") == {"myRoles": ["REFEREE"]}
    assert Client(server, issuer.token()).ask("{ myRoles }") == {"myRoles": []}


def test_by_default_an_issuer_gives_no_name_and_no_role_and_turns_guests_off(embedded, issuer):
    server = serve_by_default(embedded, issuer)
    user = Client(server, issuer.token(name="Ada Lovelace", roles=["admin", "referee"]))
    seen = user.ask("{ me { name } myRoles guestsAllowed }")
    assert seen == {"me": {"name": "Player"}, "myRoles": [], "guestsAllowed": False}
    assert "Lovelace" not in repr(embedded.sql("SELECT words FROM personal_texts"))
    with refused("FORBIDDEN"):
        server.guest()


def test_naming_the_services_value_makes_no_admin(embedded, issuer):
    server = serve_by_default(embedded, issuer, oidc_service_role="backend")
    caller = Client(server, issuer.token(roles=["backend", "admin"]))
    assert caller.ask("{ myRoles }") == {"myRoles": ["SERVICE"]}


def test_a_name_that_was_taken_goes_once_its_claim_is_no_longer_named(embedded, issuer):
    naming = serve(embedded, issuer)
    player = me(naming, issuer.token(name="Ada Lovelace"))
    naming.stop()
    issuer.clock.advance(minutes=1)
    server = serve_by_default(embedded, issuer)
    assert me(server, issuer.token(name="Ada Lovelace")) == player | {"name": "Player"}


def test_a_new_key_counts_soon_and_a_withdrawn_one_stops(embedded, issuer):
    server, old = serve(embedded, issuer, oidc_jwks_url=f"{issuer.url}keys"), issuer.token()
    player = me(server, old)
    issuer.add_key("second")
    issuer.clock.advance(seconds=5)
    assert me(server, issuer.token("second")) == me(server, old) == player
    assert issuer.requests == ["/keys", "/keys"]
    issuer.published.remove("first")
    issuer.clock.advance(minutes=5)
    with refused("UNAUTHENTICATED"):
        me(server, old)


def test_made_up_key_ids_do_not_flood_the_issuer(embedded, issuer):
    now = issuer.clock()
    issuer.clock = lambda: now
    server = serve(embedded, issuer)
    for number in range(20):
        with refused("UNAUTHENTICATED"):
            me(server, issuer.token(headers={"kid": str(number)}))
    assert issuer.requests.count("/keys") == 1


@pytest.mark.parametrize("answer", [(500, ""), (200, "<html>"), (200, '{"keys": 1}')])
def test_an_issuer_that_is_broken_at_first_is_tried_again(embedded, issuer, answer):
    issuer.answer = answer
    server = serve(embedded, issuer)
    with refused("UNAVAILABLE"):
        me(server, issuer.token())
    assert server.guest().ask("{ me { id } }")
    issuer.answer = None
    issuer.clock.advance(seconds=5)
    assert me(server, issuer.token())


def test_known_keys_outlast_an_issuer_that_is_down(embedded, issuer):
    server = serve(embedded, issuer)
    player = me(server, issuer.token())
    issuer.stop()
    issuer.add_key("second")
    issuer.clock.advance(hours=2)
    assert me(server, issuer.token()) == player
    with refused("UNAVAILABLE"):
        me(server, issuer.token("second"))


def test_erasure_ends_her_old_tokens_and_she_can_start_afresh(embedded, issuer):
    server, ids = serve(embedded, issuer), set()
    for _ in range(2):
        used, unused = issuer.token(name="Ada"), issuer.token(jti="unused")
        ids.add(me(server, used)["id"])
        Client(server, used).ask("mutation { deleteMe { __typename } }")
        issuer.clock.advance(minutes=10)
        for old in (used, unused, issuer.token(iat=None)):
            with refused("UNAUTHENTICATED"):
                me(server, old)
    fresh = me(server, issuer.token(name="Ada again"))
    assert fresh["name"] == "Ada again" and len(ids | {fresh["id"]}) == 3


def test_her_name_follows_later_tokens_and_erasure_takes_every_one(deployment, issuer):
    server, old = serve(deployment, issuer), issuer.token(name="Ada Lovelace")
    player, on_another_device = me(server, old), issuer.token(name="Ada Lovelace", jti="tablet")
    issuer.clock.advance(minutes=1)
    renamed = player | {"name": "Countess"}
    assert me(server, issuer.token(name="Countess")) == renamed
    issuer.clock.advance(minutes=1)
    rows = deployment.stored_rows()
    silent = (issuer.token(), issuer.token(name="Undated", iat=None), issuer.token(name="Countess"))
    for token in (old, on_another_device, *silent):
        assert me(server, token) == renamed
    assert deployment.stored_rows() == rows
    Client(server, old).ask("mutation { deleteMe { __typename } }")
    assert deployment.sql("SELECT words FROM personal_texts") == []


def test_names_go_by_when_tokens_were_issued_however_late_they_arrive(embedded, issuer):
    server, tokens = serve(embedded, issuer), []
    for name in ("First", "Second", "Third", "Fourth"):
        tokens.append(issuer.token(name=name))
        issuer.clock.advance(minutes=1)
    names = [me(server, tokens[index])["name"] for index in (0, 2, 1, 3)]
    assert names == ["First", "Third", "Third", "Fourth"]


def test_long_tokens_are_told_apart(studio):
    server, issuer = studio
    tokens = [issuer.token(groups="g" * 3000, sub=sub, name=sub) for sub in ("Cy", "Di")]
    assert [me(server, token)["name"] for token in tokens * 2] == ["Cy", "Di"] * 2


def test_without_guests_only_users_and_officials_get_in(embedded, issuer):
    open_house = embedded.serve(worker=False)
    guest = open_house.guest()
    open_house.stop()
    server = serve(embedded, issuer, guests="off")
    with refused("FORBIDDEN"):
        server.guest()
    with refused("UNAUTHENTICATED"):
        me(server, guest.token)
    assert me(server, issuer.token()) and me(server, server.with_role("admin").token)
    with refused("FORBIDDEN"):
        Client(server, issuer.token()).ask("mutation { renewToken { token } }")


@pytest.mark.parametrize(
    ("name", "value", "blamed"),
    [
        ("OIDC_ISSUER", "https://id.example.com", "OIDC_AUDIENCE"),
        ("OIDC_AUDIENCE", "api", "OIDC_ISSUER"),
        ("CORS_ORIGINS", "play.example.com", "CORS_ORIGINS"),
        ("CORS_ORIGINS", "https://*.example.com", "CORS_ORIGINS"),
        ("TRUSTED_PROXIES", "ingress", "TRUSTED_PROXIES"),
        ("REVOKED_KEYS", "short", "REVOKED_KEYS"),
        ("REVOKED_KEYS", "k" * 43 + "@yesterday", "REVOKED_KEYS"),
    ],
)
def test_a_mistaken_setting_is_named(name, value, blamed):
    with pytest.raises(Refusal, match=f"^FAIRTABLE_{blamed} "):
        read_settings({f"FAIRTABLE_{name}": value})


def test_a_providers_stored_name_is_hidden_unless_its_claim_is_named(embedded, issuer):
    earlier = serve(embedded, issuer)
    user, guest = me(earlier, issuer.token(name="Mia Smith")), earlier.guest("Ada")
    assert user["name"] == "Mia Smith"
    earlier.stop()
    referee = serve_by_default(embedded, issuer).with_role("referee")
    query = "query($id: ID!) { player(id: $id) { name } }"
    names = [referee.ask(query, id=one)["player"]["name"] for one in (user["id"], guest.id)]
    assert names == ["Player", "Ada"]
