from ipaddress import ip_network

import pytest

from domain.streams.server_secret import ServerSecret
from projections.redis.keyspace import Keyspace
from service.api.gate import Gate
from service.api.graphql.documents import Request
from service.api.graphql.engine import Engine
from service.api.http.addresses import client_address
from service.limits.rates import Rates
from service.players.auth.caller import Caller
from service.settings.limits import Limits
from tests.harness import Deployment, Party, eventually, refused
from tests.harness.everything import UNVERSIONED, everything
from tests.harness.wire import FOLLOW, code_of, open_socket
from tests.stores import Redis

ME = "{ me { id } }"
INVITATION = "query($code: String!) { invitation(code: $code) { matchId } }"


def answered_until_limited(client, query=ME, **variables):
    for count in range(100):
        if client.post(query, **variables).status_code == 429:
            return count
    raise AssertionError("No limit was met.")


def test_a_player_over_her_rate_is_told_how_long_to_wait_and_others_play_on(embedded):
    server = embedded.serve(rate_limits="on", player_requests_per_minute=4)
    hasty, calm = server.guest(), server.guest()
    assert calm.ask(ME)
    assert answered_until_limited(hasty) == 4
    response = hasty.post(ME)
    wait = response.json()["errors"][0]["extensions"]["retryAfter"]
    assert (code_of(response), response.headers["retry-after"]) == ("RATE_LIMITED", str(wait))
    assert 1 <= wait <= 15
    assert calm.ask(ME)
    with open_socket(server) as socket:
        socket.say(type="connection_init", payload=hasty.headers)
        assert socket.closing() == (1013, "RATE_LIMITED")


def test_waiting_as_told_is_enough(embedded):
    server = embedded.serve(rate_limits="on", player_requests_per_minute=60)
    player = server.guest()
    answered_until_limited(player)
    assert eventually(lambda: player.post(ME).status_code == 200)


def test_a_request_that_cannot_be_read_counts_too(embedded):
    server = embedded.serve(rate_limits="on", player_requests_per_minute=4, max_body_bytes=200)
    headers = server.guest().headers
    as_json = headers | {"Content-Type": "application/json"}
    responses = [
        server.http.post("/graphql", content="{", headers=as_json),
        server.http.post("/graphql", content=" " * 201, headers=as_json),
        server.http.post("/graphql", content="{}", headers=headers),
        server.http.get("/graphql", headers=headers),
        server.http.post("/graphql", content="{", headers=as_json),
    ]
    assert [response.status_code for response in responses] == [400, 413, 415, 400, 429]


def test_a_dear_query_uses_up_more_of_the_rate(embedded):
    server = embedded.serve(rate_limits="on", player_requests_per_minute=8)
    query = "{ myMatches(first: 200) { nodes { version } } }"
    assert answered_until_limited(server.guest(), query) == 2


def test_guests_invite_codes_and_audits_have_tighter_budgets(embedded):
    budgets = {"guests_per_minute": 3, "invite_tries_per_minute": 3, "audits_per_minute": 2}
    server = embedded.serve(rate_limits="on", **budgets)
    table = Party(server)
    with refused("TOO_LARGE"):
        many = " ".join(f'a{n}: createGuest(name: "A") {{ token }}' for n in range(4))
        server.anonymous().ask(f"mutation {{ {many} }}")
    latecomer = server.guest()
    with refused("RATE_LIMITED"):
        server.guest()
    assert answered_until_limited(server.anonymous(), INVITATION, code="BBBB-BBBB-BBBB") == 2
    with refused("RATE_LIMITED"):
        latecomer.command("joinMatch", inviteCode=table.code)
    assert table.audit()["ok"] and table.host.match(table.id, "record")
    with refused("RATE_LIMITED"):
        table.audit()
    assert table.play().latest["status"] == "PLAYING"


def test_a_subscription_that_audits_is_held_to_the_budget_for_audits(embedded):
    table = Party(embedded.serve(rate_limits="on", audits_per_minute=2)).play(4)
    with open_socket(table.host.server, table.host) as socket:
        socket.subscribe(
            "dear",
            FOLLOW.replace("entry { version }", "match { audit { ok } }"),
            id=table.id,
            after=0,
        )
        assert [socket.hear()["id"] for _ in range(2)] == ["dear", "dear"]
        socket.subscribe("cheap", FOLLOW, id=table.id, after=0)
        assert [socket.hear()["id"] for _ in range(6)] == ["cheap"] * 6
        with pytest.raises(TimeoutError):
            socket.connection.recv(0.3)


def test_replicas_share_budgets_and_each_still_limits_without_redis(postgres, tmp_path):
    budgets = {"rate_limits": "on", "guests_per_minute": 3, "player_requests_per_minute": 3}
    with Redis() as redis, Deployment(tmp_path, postgres, redis, **budgets) as deployment:
        one, other = deployment.serve(worker=False), deployment.serve(worker=False)
        early, late, _ = one.guest(), other.guest(), one.guest()
        with refused("RATE_LIMITED"):
            other.guest()
        answered_until_limited(early)

        def shared_debt(at_least):
            keyspace = one.app[Keyspace]
            key = f"{keyspace.root}{keyspace.generation}:rate:requests:{early.id}"
            return eventually(lambda: one.call(keyspace.redis.pttl(key)) > at_least)

        shared_debt(41_000)
        other.call(other.app[Rates].admit(Caller(player_id=early.id)))
        shared_debt(61_000)
        assert answered_until_limited(early.on(other)) == 0
        redis.kill()
        assert answered_until_limited(late.on(one)) == 3
        assert one.http.get("/readyz").is_success


def test_a_classroom_behind_one_address_meets_no_limit(embedded):
    """Thirty children sign in, mistype a code, join and audit, and each moves every second."""
    server = embedded.serve(rate_limits="on")
    children = []
    for _ in range(10):
        table = Party(server, seats=3)
        children += table.players
        for child in table.players:
            for typed in ("BBBB-BBBB-BBBB", table.code):
                assert child.post(INVITATION, code=typed).status_code == 200
            assert child.match(table.id, "audit { ok }")["audit"]["ok"]
    whole_table = everything("MatchUpdate", UNVERSIONED | {"entries"})
    move = Request(f'mutation {{ play(input: {{matchId: "", move: ""}}) {{ {whole_table} }} }}')

    async def admit_a_minutes_moves_at_once():
        engine = Engine(server.app[Gate])
        for child in children * 60:
            await engine.admit(move, Caller("127.0.0.1", child.id))

    server.call(admit_a_minutes_moves_at_once())


def test_an_invite_code_takes_an_address_a_century_to_guess_among_a_million_matches(api):
    codes = [
        api.app[ServerSecret].invite_code(str(number)).replace("-", "") for number in range(2000)
    ]
    possible = 1
    for symbols in zip(*codes, strict=True):
        possible *= len(set(symbols))
    tries_a_year = Limits().invite_tries_per_minute * 60 * 24 * 365
    assert possible / 1_000_000 / tries_a_year > 100


@pytest.mark.parametrize(("proxies", "second_status"), [("10.0.0.0/8", 429), ("127.0.0.1", 200)])
def test_a_forwarded_address_counts_only_from_a_trusted_proxy(embedded, proxies, second_status):
    server = embedded.serve(rate_limits="on", guests_per_minute=1, trusted_proxies=proxies)
    body = {"query": 'mutation { createGuest(name: "A") { token } }'}
    statuses = [
        server.http.post("/graphql", json=body, headers={"X-Forwarded-For": address}).status_code
        for address in ("192.0.2.1", "192.0.2.2", "192.0.2.9, 192.0.2.1")
    ]
    assert statuses == [200, second_status, 429]


@pytest.mark.parametrize(
    ("peer", "forwarded", "counted"),
    [
        ("192.0.2.7", ["192.0.2.1"], "192.0.2.7"),
        ("10.0.0.1", [], "10.0.0.1"),
        ("10.0.0.1", ["192.0.2.9, 192.0.2.1", "10.0.0.2"], "192.0.2.1"),
        ("10.0.0.1", ["192.0.2.9, nonsense"], "10.0.0.1"),
        ("::ffff:10.0.0.1", ["192.0.2.1:4711"], "192.0.2.1"),
        ("10.0.0.1", ["[2001:db8::5]:4711"], "2001:db8::/64"),
        ("2001:db8::6", [], "2001:db8::/64"),
    ],
)
def test_the_nearest_hop_that_is_not_our_proxy_is_counted(peer, forwarded, counted):
    assert client_address(peer, forwarded, (ip_network("10.0.0.0/8"),)) == counted


@pytest.mark.parametrize("written", ["as a variable", "in the query", "over REST"])
def test_a_join_counts_as_an_invite_try_only_with_a_code(embedded, written):
    server = embedded.serve(rate_limits="on", invite_tries_per_minute=1)
    parties = [Party(server, present=1, visibility="PUBLIC") for _ in range(4)]
    guest = server.guest()

    def is_limited(name, value):
        if written == "over REST":
            path = f"/v1/{'matches' if name == 'matchId' else 'invitations'}/{value}/join"
            return server.http.post(path, headers=guest.headers).status_code == 429
        if written == "in the query":
            query = f'mutation {{ joinMatch(input: {{{name}: "{value}"}}) {{ __typename }} }}'
            return guest.post(query).status_code == 429
        query = "mutation($input: JoinMatchInput!) { joinMatch(input: $input) { __typename } }"
        return guest.post(query, input={name: value}).status_code == 429

    assert [is_limited("matchId", party.id) for party in parties[:2]] == [False, False]
    assert [is_limited("inviteCode", party.code) for party in parties[2:]] == [False, True]
