import pytest

from domain.values.errors import Code, Refusal
from service.players.keys import Keys
from tests.harness.wire import FOLLOW, code_of, open_events

PAGE = "https://play.example.com"
QUERY = {"query": "{ __typename }"}
EITHER = "application/graphql-response+json, application/json, text/event-stream"


def preflight(server, origin, path):
    asked = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization",
    }
    return server.http.options(path, headers={"Origin": origin, **asked})


def test_only_listed_origins_may_call_from_a_page(api, embedded):
    server = embedded.serve(cors_origins="HTTPS://Play.example.com:443/, http://localhost:5173")
    for path in ("/graphql", "/v1/guests"):
        allowed = preflight(server, PAGE, path).headers
        assert allowed["access-control-allow-origin"] == PAGE
        assert "authorization" in allowed["access-control-allow-headers"]
        assert "access-control-allow-credentials" not in allowed
        for refusing in (
            preflight(server, "https://example.org", path),
            preflight(api, PAGE, path),
        ):
            assert "access-control-allow-origin" not in refusing.headers
    failed = server.http.post("/graphql", json={}, headers={"Origin": PAGE})
    assert (failed.status_code, failed.headers["access-control-allow-origin"]) == (400, PAGE)
    assert "Retry-After" in failed.headers["access-control-expose-headers"]


@pytest.mark.parametrize(
    ("error", "status"),
    [(OSError("/srv/secret.py"), 500), (Refusal(Code.UNAVAILABLE, "Later."), 503)],
)
def test_no_route_shows_a_stack_trace(api, monkeypatch, error, status):
    async def fail(keys):
        raise error

    token = api.guest().headers
    monkeypatch.setattr(Keys, "public", fail)
    keys = api.http.get("/.well-known/jwks.json", headers={"Accept": "text/html"})
    me = api.http.post("/graphql", json={"query": "{ me { id } }"}, headers=token)
    assert keys.status_code == status
    assert code_of(me) == keys.json()["code"]
    assert "secret" not in keys.text + me.text and "Traceback" not in keys.text + me.text


def test_a_client_that_accepts_both_gets_json_for_a_query(api):
    response = api.http.post("/graphql", json=QUERY, headers={"Accept": EITHER})
    assert response.json() == {"data": {"__typename": "Query"}}


def test_a_query_over_events_is_one_result(api):
    with open_events(api.anonymous(), QUERY["query"]) as events:
        assert list(events) == [("next", {"data": {"__typename": "Query"}}), ("complete", None)]


def test_a_subscription_over_plain_http_is_told_its_transports(api):
    response = api.anonymous().post(FOLLOW, id="x")
    assert response.status_code == 406 and "text/event-stream" in response.text


def test_a_mutation_by_get_is_refused_even_as_events(api):
    mutation = {"query": 'mutation { createGuest(name: "A") { token } }'}
    response = api.http.get("/graphql", params=mutation, headers={"Accept": "text/event-stream"})
    assert response.status_code == 405


def test_a_body_may_start_with_a_byte_order_mark(api):
    body = b'\xef\xbb\xbf{"query": "{ __typename }"}\r\n'
    response = api.http.post("/graphql", content=body, headers={"Content-Type": "application/json"})
    assert response.json() == {"data": {"__typename": "Query"}}


def test_no_cache_may_keep_the_answer_to_a_get(api):
    response = api.http.get("/graphql", params={"query": "{ me { name } }"})
    assert (response.status_code, response.headers["cache-control"]) == (200, "no-store")
