import json

import pytest
from websockets.exceptions import InvalidStatus

from service.players.known import KnownPlayers
from tests.harness import Party
from tests.harness.wire import FOLLOW, open_socket

INIT = '{"type": "connection_init"}'
SUBSCRIBE = '{"type": "subscribe", "id": "1", "payload": {"query": "{ __typename }"}}'


@pytest.fixture(scope="module")
def table(api):
    return Party(api)


@pytest.mark.parametrize(
    ("frames", "code"),
    [
        ([SUBSCRIBE], 4401),
        ([INIT, INIT], 4429),
        (["not JSON"], 4400),
        ([b"\xff\xfe"], 4400),
        ([INIT, '{"type": "subscribe", "id": "1"}'], 4400),
        ([INIT, '{"type": "' + "é" * 500 + '"}'], 4400),
        ([INIT, SUBSCRIBE.replace('"1"', r'"\ud800"')], 4400),
    ],
)
def test_a_breach_of_the_protocol_closes_the_socket_with_its_code(api, frames, code):
    with open_socket(api) as socket:
        for frame in frames:
            socket.connection.send(frame)
        assert socket.closing() == (code, "BAD_INPUT")


def test_a_fault_while_signing_in_is_masked(api, table, monkeypatch):
    monkeypatch.setattr(KnownPlayers, "find", None)
    with open_socket(api) as socket:
        socket.say(type="connection_init", payload=table.host.headers)
        assert socket.closing() == (1011, "INTERNAL")


def test_a_socket_without_the_subprotocol_is_told_so(api):
    with open_socket(api, subprotocols=None) as socket:
        assert socket.closing() == (4406, "BAD_INPUT")


def test_an_operation_id_is_free_again_only_after_its_end(api, table):
    with open_socket(api, table.host) as socket:
        socket.subscribe("1", FOLLOW, id=table.id)
        socket.say(type="complete", id="1")
        socket.subscribe("1", FOLLOW, id=table.id, after=1)
        assert socket.hear()["type"] == "next"
        socket.subscribe("1", FOLLOW, id=table.id)
        assert socket.closing() == (4409, "BAD_INPUT")


@pytest.mark.parametrize(
    ("value", "code"),
    [
        ("x" * 140_000, "TOO_LARGE"),
        (json.loads("[" * 40 + "]" * 40), "TOO_LARGE"),
        ("\ud800", "BAD_INPUT"),
    ],
    ids=["size", "depth", "half a character"],
)
def test_an_unfit_operation_fails_alone(api, table, value, code):
    with open_socket(api, table.host) as socket:
        socket.subscribe("unfit", FOLLOW, id=value)
        assert socket.hear_error() == ("unfit", code)
        socket.say(type="ping")
        assert socket.hear() == {"type": "pong"}


def test_a_frame_far_over_the_limit_closes_the_socket(embedded):
    server = embedded.serve(max_body_bytes=1000)
    with open_socket(server) as socket:
        socket.connection.send("x" * 1001)
        assert socket.closing() == (4400, "TOO_LARGE")
    with open_socket(server) as socket:
        socket.connection.send("x" * 4001)
        assert socket.closing()[0] == 1009


@pytest.mark.parametrize("limit", ["max_socket_operations", "max_subscriptions"])
def test_one_subscription_too_many_is_refused_until_another_ends(embedded, limit):
    table = Party(embedded.serve(**{limit: 2}))
    with open_socket(table.host.server, table.host) as socket:
        for name in "ab":
            socket.subscribe(name, FOLLOW, id=table.id, after=1)
            assert socket.hear()["id"] == name
        socket.subscribe("c", FOLLOW, id=table.id, after=1)
        assert socket.hear_error() == ("c", "RATE_LIMITED")
        socket.say(type="complete", id="a")
        socket.subscribe("c", FOLLOW, id=table.id, after=1)
        assert socket.hear()["type"] == "next"


def test_only_a_signed_in_socket_may_idle(embedded):
    server = embedded.serve(idle_socket_seconds=4)
    with open_socket(server, server.guest()) as kept:
        with open_socket(server, server.anonymous()) as idle:
            assert idle.closing() == (4408, "UNAUTHENTICATED")
        kept.say(type="ping")
        assert kept.hear() == {"type": "pong"}


def test_the_token_may_come_under_headers_or_with_the_handshake(api, table):
    headers = table.host.headers
    for payload, options in [({"headers": headers}, {}), ({}, {"additional_headers": headers})]:
        with open_socket(api, **options) as socket:
            socket.say(type="connection_init", payload=payload)
            socket.hear()
            socket.subscribe("1", "{ me { id } }")
            assert socket.hear()["payload"] == {"data": {"me": {"id": table.host.id}}}


def test_an_allowlist_of_origins_holds_for_sockets_too(embedded):
    server = embedded.serve(cors_origins="https://play.example.com")
    for origin in (None, server.url, "https://play.example.com"):
        with open_socket(server, server.anonymous(), origin=origin):
            pass
    with (
        pytest.raises(InvalidStatus, match="403"),
        open_socket(server, origin="https://example.org"),
    ):
        pass


def test_an_open_subscription_vouches_for_its_player_only_until_she_is_erased(api):
    table = Party(api)
    with open_socket(api, table.host) as socket:
        socket.subscribe("live", FOLLOW, id=table.id, after=1)
        assert socket.hear()["type"] == "next"
        socket.subscribe("before", "{ me { id } }")
        assert socket.hear()["payload"] == {"data": {"me": {"id": table.host.id}}}
        assert socket.hear()["type"] == "complete"
        table.host.ask("mutation { deleteMe { __typename } }")
        assert socket.hear_error() == ("live", "UNAUTHENTICATED")
        socket.subscribe("after", "{ me { id } }")
        assert socket.hear()["payload"]["errors"][0]["extensions"]["code"] == "UNAUTHENTICATED"


def test_by_default_only_the_servers_own_page_opens_a_socket(embedded):
    server = embedded.serve()
    for origin in (None, server.url):
        with open_socket(server, server.anonymous(), origin=origin):
            pass
    for origin in ("https://example.org", "null", "http://127.0.0.1:1"):
        with pytest.raises(InvalidStatus, match="403"), open_socket(server, origin=origin):
            pass
    behind_a_proxy = {"X-Forwarded-Host": "play.example.com"}
    with open_socket(server, origin="https://play.example.com", additional_headers=behind_a_proxy):
        pass
