"""Idempotency keys, ETags, problems and bad requests."""

import pytest

from service.limits.shedding import CommandsInFlight
from service.usecases.reading import Reading
from tests.harness import Party, refused
from tests.service.api.rest.client import Rest

JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def table(api):
    return Party(api).play(2)


def problem(reply, status, code):
    assert reply.headers["content-type"] == "application/problem+json"
    body = reply.json()
    assert (reply.status_code, body["status"], body["code"]) == (status, status, code), body
    return body


def test_a_new_match_is_at_its_location(api):
    host = Rest(api.guest())
    reply = host.send("POST", "/matches", json={"game": "glamour", "seats": 2})
    assert reply.status_code == 201
    assert host.get(reply.headers["location"].removeprefix("/v1")) == reply.json()["match"]


def test_a_command_sent_again_gives_the_first_outcome_on_either_api(api):
    client = api.guest()
    host = Rest(client)
    first = host.post("/matches", "key-1", game="glamour", seats=2)
    assert host.post("/matches", "key-1", game="glamour", seats=2) == first
    assert host.post("/matches", '"key-1"', game="glamour", seats=2) == first
    again = client.command("createMatch", game="glamour", seats=2, commandId="key-1")
    assert again["entry"]["hash"] == first["entry"]["hash"]
    with refused("COMMAND_ID_REUSED"):
        host.post("/matches", "key-1", game="glamour", seats=3)
    assert len(host.get("/me/matches")["nodes"]) == 1


def test_a_move_sent_again_is_played_once(api):
    table = Party(api)
    mover, path = Rest(table.mover), f"/matches/{table.id}"
    move = mover.get(path)["legalMoves"][0]["notation"]
    first = mover.post(f"{path}/moves", "move-1", move=move)
    assert mover.post(f"{path}/moves", "move-1", move=move) == first
    assert mover.get(path)["version"] == first["match"]["version"]


def test_an_etag_holds_until_the_match_moves_on(api):
    table = Party(api)
    host, path = Rest(table.host), f"/matches/{table.id}"
    first = host.send("GET", path)
    tag = first.headers["etag"]
    for held in (tag, f"W/{tag}", f'"other", {tag}', "*"):
        again = host.send("GET", path, headers={"If-None-Match": held})
        assert (again.status_code, again.headers["etag"]) == (304, tag)
    for reply in (first, again):
        assert reply.headers["cache-control"] == "private, no-cache"
        assert "Authorization" in reply.headers["vary"]
    table.play()
    assert host.send("GET", path, headers={"If-None-Match": tag}).status_code == 200


def test_one_viewers_etag_says_nothing_to_another(api, table):
    path = f"/matches/{table.id}"
    held = {"If-None-Match": Rest(table.host).send("GET", path).headers["etag"]}
    assert Rest(table.players[1]).send("GET", path, headers=held).status_code == 200
    problem(Rest(api.guest()).send("GET", path, headers=held), 403, "FORBIDDEN")


def test_an_etag_ends_when_text_is_erased_though_the_version_stays(embedded):
    table = Party(embedded.serve(worker=False))  # A worker would forfeit the erased player's seat.
    host, path = Rest(table.host), f"/matches/{table.id}"
    before = host.send("GET", path)
    assert Rest(table.players[1]).send("DELETE", "/me").status_code == 200
    after = host.send("GET", path, headers={"If-None-Match": before.headers["etag"]}).json()
    assert after["version"] == before.json()["version"]
    assert after["seats"][1]["player"]["name"] is None


def test_a_record_is_a_download_that_is_never_stored(table):
    reply = Rest(table.host).send("GET", f"/matches/{table.id}/record")
    assert reply.headers["content-disposition"] == f'attachment; filename="{table.id}.json"'
    assert reply.headers["cache-control"] == "no-store"


def test_a_token_is_never_stored(api):
    reply = Rest(api.anonymous()).send("POST", "/guests", json={"name": "Zoë 🦊"})
    assert reply.headers["cache-control"] == "no-store"
    assert reply.json()["player"]["name"] == "Zoë 🦊"


def test_head_gives_the_headers_of_get(api):
    head, get = api.http.head("/v1/games"), api.http.get("/v1/games")
    assert (head.content, head.headers["etag"]) == (b"", get.headers["etag"])


def test_an_illegal_move_has_the_code_rule_and_words_that_graphql_gives(table):
    with refused("ILLEGAL_MOVE") as caught:
        table.mover.command("play", matchId=table.id, move="fly")
    reply = Rest(table.mover).send("POST", f"/matches/{table.id}/moves", json={"move": "fly"})
    assert caught.value.rule.startswith("FF-")
    assert problem(reply, 422, "ILLEGAL_MOVE") == {
        "type": "about:blank",
        "title": reply.reason_phrase,
        "status": 422,
        "detail": caught.value.message,
        "code": "ILLEGAL_MOVE",
        "reason": "ILLEGAL_MOVE",
        "field": "move",
        "rule": caught.value.rule,
    }


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer nonsense"}])
def test_a_caller_without_a_good_token_is_told_the_scheme(api, headers):
    reply = api.http.get("/v1/me", headers=headers)
    problem(reply, 401, "UNAUTHENTICATED")
    assert reply.headers["www-authenticate"] == "Bearer"


@pytest.mark.parametrize(
    "path",
    ["/v1", "/v1/", "/v1/games/", "/v1/x%0Ay", "/v1/games/chess/editions", "/v1/docs/other.js"],
)
def test_an_unknown_path_is_a_problem(api, path):
    problem(api.http.get(path), 404, "NOT_FOUND")


@pytest.mark.parametrize(
    ("method", "path", "allowed"),
    [("PUT", "/games", "GET, HEAD"), ("GET", "/guests", "POST"), ("POST", "/docs", "GET, HEAD")],
)
def test_a_wrong_method_is_a_problem_that_names_the_right_ones(api, method, path, allowed):
    reply = api.http.request(method, f"/v1{path}")
    problem(reply, 405, "BAD_INPUT")
    assert reply.headers["allow"] == allowed


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("version=one", "`version`"),
        ("version=99999999999999999999", "`version`"),
        ("version=1&version=2", "twice"),
        ("wholeTruth=perhaps", "`wholeTruth`"),
        ("as_seat=1", "asSeat"),
        ("after=x", "`after`"),
        ("first=0", "`first`"),
    ],
)
def test_a_bad_query_is_refused_by_name(table, query, named):
    reply = Rest(table.host).send("GET", f"/matches/{table.id}/entries", params=query)
    assert named in problem(reply, 400, "BAD_INPUT")["detail"]


@pytest.mark.parametrize(
    ("content", "status", "named"),
    [
        (b"", 400, "`move`"),
        (b"{", 400, "not JSON"),
        (b"[]", 400, "`object`"),
        (b'{"move": 1}', 400, "$.move"),
        (b'{"move": "spin", "commandId": "1"}', 400, "`commandId`"),
        (b'{"move": "spin", "seenVersion": 9007199254740993}', 400, "$.seenVersion"),
        (b'{"move": "a\\u0000"}', 400, "U+0000"),
        (b'{"move": "\\ud800"}', 400, "unpaired surrogate"),
        (b'{"move": "\xff"}', 400, "UTF-8"),
        pytest.param(b"[" * 10_000, 413, "deeply", id="deep"),
        pytest.param(b" " * 200_000, 413, "too large", id="long"),
    ],
)
def test_a_bad_body_is_refused_with_its_cause(table, content, status, named):
    path = f"/matches/{table.id}/moves"
    reply = Rest(table.mover).send("POST", path, content=content, headers=JSON)
    assert named in problem(reply, status, "BAD_INPUT" if status == 400 else "TOO_LARGE")["detail"]


def test_a_body_where_none_is_taken_is_refused_rather_than_ignored(table):
    with refused("BAD_INPUT"):
        Rest(table.host).post(f"/matches/{table.id}/resign", commandId="1")


def test_a_form_is_refused(api):
    reply = Rest(api.anonymous()).send("POST", "/guests", data={"name": "Ada"})
    problem(reply, 415, "BAD_INPUT")


def test_a_fault_of_ours_is_masked(api, monkeypatch):
    monkeypatch.setattr(Reading, "games", lambda self: {}["a secret"])
    reply = Rest(api.anonymous()).send("GET", "/games")
    problem(reply, 500, "INTERNAL")
    assert "secret" not in reply.text


def test_both_apis_draw_on_the_same_rates(embedded):
    scarce = {"guests_per_minute": 2, "invite_tries_per_minute": 1, "audits_per_minute": 1}
    server = embedded.serve(rate_limits="on", **scarce)
    table = Party(server)
    host = Rest(table.host)
    assert table.audit()["ok"]
    for reply in (
        host.send("POST", "/guests", json={"name": "Third"}),
        host.send("GET", f"/invitations/{table.code}"),
        host.send("POST", f"/invitations/{table.code}/join"),
        host.send("GET", f"/matches/{table.id}/audit"),
    ):
        wait = problem(reply, 429, "RATE_LIMITED")["retryAfter"]
        assert reply.headers["retry-after"] == str(wait)


def test_a_full_server_refuses_commands_and_still_answers_reads(embedded):
    server = embedded.serve(max_commands_in_flight=1)
    table = Party(server)
    host, path = Rest(table.host), f"/matches/{table.id}"
    with server.app[CommandsInFlight]:
        problem(host.send("POST", f"{path}/resign"), 429, "RATE_LIMITED")
        assert host.get(path)["version"] == 2
    assert host.post(f"{path}/resign")["entry"]["version"] == 3
