"""Limits on connections and on each part of a request, tried over plain sockets."""

import asyncio
import json
import socket
import sys
from contextlib import ExitStack, suppress
from functools import partial
from http.client import HTTPResponse
from urllib.parse import urlsplit

import pytest
import uvicorn
from websockets.frames import Frame, Opcode
from websockets.protocol import Protocol, Side

from service.api.http.direct_line import DirectLine
from service.server.bounded_websocket import BoundedWebSocket, _text_header
from tests.harness import Deployment, eventually

GET = b"GET /v1/games HTTP/1.1\r\nHost: x\r\n"
POST = b"POST /graphql HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\n"
CHUNKED = POST + b"Transfer-Encoding: chunked\r\n\r\n"
HANDSHAKE = (
    b"GET /graphql HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n"
    b"Sec-WebSocket-Protocol: graphql-transport-ws\r\n"
)


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    with ExitStack() as held:

        def serve(**settings):
            deployment = held.enter_context(Deployment(tmp_path_factory.mktemp("door")))
            return deployment.serve(worker=False, **settings)

        yield {"usual": serve(), "hasty": serve(request_seconds=2)}


@pytest.fixture
def connect():
    with ExitStack() as held:

        def connect(server, sending=b""):
            address = ("127.0.0.1", urlsplit(server.url).port)
            connection = held.enter_context(socket.create_connection(address, timeout=20))
            with suppress(ConnectionError):
                connection.sendall(sending)
            return connection

        yield connect


def frame(opcode, data=b"", fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


def answer(connection):
    """The status, and a refusal's reason."""
    response = HTTPResponse(connection)
    response.begin()
    body = response.read()
    return response.status, json.loads(body)["reason"] if response.status >= 400 else None


def all_until_closed(connection):
    received = b""
    with suppress(ConnectionError):
        while chunk := connection.recv(65536):
            received += chunk
    return received


def open_socket(connect, server):
    connection = connect(server, HANDSHAKE + b"\r\n")
    assert connection.recv(4096).startswith(b"HTTP/1.1 101")
    connection.sendall(frame(Opcode.TEXT, b'{"type": "connection_init"}'))
    assert b"connection_ack" in connection.recv(4096)
    return connection


TOO_LARGE = {
    "a URL": (b"GET /" + b"a" * 70_000, 414),
    "a header that never ends": (GET + b"X: " + b"a" * 1_000_000, 431),
    "a header's name": (GET + b"a" * 1_000_000, 431),
    "headers together": (GET + (b"X: " + b"a" * 8000 + b"\r\n") * 9 + b"\r\n", 431),
    "many headers": (GET + b"X: a\r\n" * 200 + b"\r\n", 431),
    "blank lines": (b"\r\n" * 500_000, 431),
    "a handshake": (HANDSHAKE + b"X: " + b"a" * 1_000_000, 431),
    "a trailer": (CHUNKED + b"1\r\n{\r\n0\r\nX: " + b"a" * 1_000_000, 431),
}


@pytest.mark.parametrize("part", TOO_LARGE)
def test_a_part_that_is_too_large_is_refused_before_it_ends(servers, connect, part):
    sent, status = TOO_LARGE[part]
    connection = connect(servers["usual"], sent)
    assert answer(connection) == (status, "TOO_LARGE")
    assert all_until_closed(connection) == b""


def test_a_request_near_every_limit_is_served_again_and_again(servers, connect):
    body = b'{"query": "{ __typename }"}'.ljust(128 * 1024)
    head = POST.replace(b"/graphql", b"/graphql?" + b"a" * 65_000) + b"X: " + b"a" * 65_000
    connection = connect(servers["usual"])
    for _ in range(3):
        connection.sendall(head + b"\r\nContent-Length: %d\r\n\r\n" % len(body) + body)
        assert answer(connection) == (200, None)


def test_a_body_that_never_ends_is_cut_off(servers, connect):
    connection = connect(servers["usual"], POST + b"Content-Length: 9999999999\r\n\r\n")
    with pytest.raises(ConnectionError):
        for _ in range(100):
            connection.sendall(b" " * 1_000_000)


def test_a_few_requests_may_be_sent_ahead_but_not_thousands(servers, connect):
    last = GET + b"Connection: close\r\n\r\n"
    few = connect(servers["usual"], (GET + b"\r\n") * 9 + last)
    assert all_until_closed(few).count(b"HTTP/1.1 200") == 10
    many = connect(servers["usual"], (GET + b"\r\n") * 2000 + last)
    assert all_until_closed(many).count(b"HTTP/1.1 200") < 2000


@pytest.mark.parametrize(
    "start", [b"GET /v1", GET, HANDSHAKE, POST + b"Content-Length: 9\r\n\r\n{", CHUNKED]
)
def test_a_request_that_stalls_is_refused(servers, connect, start):
    assert answer(connect(servers["hasty"], start)) == (408, "REQUEST_TOO_SLOW")


def test_a_trickle_does_not_buy_more_time(servers, connect):
    connection = connect(servers["hasty"], GET + b"\r\n")
    assert answer(connection) == (200, None)
    connection.settimeout(0.05)
    for _ in range(400):
        connection.sendall(b"\r\n")
        with suppress(TimeoutError):
            assert connection.recv(4096).startswith(b"HTTP/1.1 408")
            return
    pytest.fail("The connection stayed open.")


def test_a_silent_connection_is_closed_but_not_one_between_requests_or_a_socket(servers, connect):
    kept, websocket = (
        connect(servers["hasty"], GET + b"\r\n"),
        open_socket(connect, servers["hasty"]),
    )
    assert answer(kept) == (200, None)
    assert all_until_closed(connect(servers["hasty"])) == b""
    kept.sendall(GET + b"\r\n")
    assert answer(kept) == (200, None)
    websocket.sendall(frame(Opcode.TEXT, b'{"type":', False) + frame(Opcode.CONT, b'"ping"}'))
    assert b"pong" in websocket.recv(4096)


@pytest.mark.parametrize(("server", "fragments"), [("usual", 5000), ("hasty", 1)])
def test_a_message_that_never_ends_closes_its_socket(servers, connect, server, fragments):
    connection = open_socket(connect, servers[server])
    connection.sendall(frame(Opcode.TEXT, b"{", False) + frame(Opcode.CONT, fin=False) * fragments)
    assert all_until_closed(connection) == b""


def test_a_full_server_refuses_newcomers_but_answers_probes(embedded, connect):
    server = embedded.serve(worker=False, max_connections=2)
    first, _ = open_socket(connect, server), open_socket(connect, server)
    for request in (GET, HANDSHAKE):
        assert answer(connect(server, request + b"\r\n")) == (429, "TOO_MANY_CONNECTIONS")
    assert answer(connect(server, b"GET /healthz HTTP/1.1\r\n\r\n")) == (200, None)
    first.close()
    eventually(lambda: answer(connect(server, GET + b"\r\n")) == (200, None))


@pytest.mark.parametrize(("proxies", "status"), [("10.0.0.0/8", 429), ("127.0.0.1", 200)])
def test_an_address_can_be_capped_unless_it_is_a_proxy(embedded, connect, proxies, status):
    server = embedded.serve(worker=False, max_address_connections=2, trusted_proxies=proxies)
    first, _ = open_socket(connect, server), open_socket(connect, server)
    assert answer(connect(server, GET + b"\r\n"))[0] == status
    first.close()
    eventually(lambda: answer(connect(server, GET + b"\r\n")) == (200, None))


WITH_FEW_FILES = (
    "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256));"
    "from service.cli import main; main()"
)


def test_more_silent_connections_than_open_files_shut_nobody_out(embedded, connect):
    server = embedded.spawn(program=[sys.executable, "-c", WITH_FEW_FILES], request_seconds=600)
    for _ in range(300):
        connect(server)
    assert answer(connect(server, GET + b"\r\n")) == (200, None)
    assert server.guest().ask("{ me { id } }")


def test_messages_that_share_a_write_keep_their_order_among_pings(servers, connect):
    connection = open_socket(connect, servers["usual"])
    query = '{"type": "subscribe", "id": "%d", "payload": {"query": "{ __typename }"}}'
    asking = (frame(Opcode.TEXT, (query % n).encode()) + frame(Opcode.PING) for n in range(10))
    connection.sendall(b"".join(asking))
    client, frames = Protocol(Side.CLIENT), []
    while len(frames) < 30:
        client.receive_data(connection.recv(65536))
        frames += client.events_received()
    messages = [json.loads(one.data) for one in frames if one.opcode is Opcode.TEXT]
    for number in range(10):
        assert [m["type"] for m in messages if m["id"] == str(number)] == ["next", "complete"]
    assert sum(one.opcode is Opcode.PONG for one in frames) == 10


def test_a_socket_says_the_same_without_the_direct_line(servers, connect, monkeypatch):
    subscribe = '{"type": "subscribe", "id": "%s", "payload": {"query": "{ %s }"}%s}'
    messages = [
        (subscribe % ("1", "__typename", "")).encode(),
        (subscribe % ("é", "__typename", "")).encode(),
        (subscribe % ("1", "nothing", "")).encode(),
        (subscribe % ("2", "\\ud800", "")).encode(),
        b'{"type": "ping"}',
        (subscribe % ("3", "__typename", ', "ignored": "\xff"')).encode("latin-1"),
    ]

    def conversation():
        connection = open_socket(connect, servers["usual"])
        client, frames = Protocol(Side.CLIENT), []
        for message, answers in zip(messages, (2, 4, 5, 6, 7, 8), strict=True):
            connection.sendall(frame(Opcode.TEXT, message))
            while len(frames) < answers:
                client.receive_data(connection.recv(65536))
                frames += client.events_received()
        assert client.close_rcvd.code == 1007
        return frames

    direct = conversation()
    monkeypatch.setattr(DirectLine, "of", lambda _: DirectLine())
    assert conversation() == direct


@pytest.mark.parametrize("size", [0, 125, 126, 2**16 - 1, 2**16, 2**24])
def test_a_frame_has_the_header_that_the_library_would_give_it(size):
    data = b"x" * size
    assert _text_header(size) + data == Frame(Opcode.TEXT, data).serialize(mask=False)


def test_a_client_that_sends_without_reading_is_no_longer_read(servers, connect):
    connection = open_socket(connect, servers["usual"])
    connection.settimeout(1)
    pings = frame(Opcode.TEXT, b'{"type": "ping"}') * 10_000
    with pytest.raises(TimeoutError):
        for _ in range(1000):  # 220 MB, if the server took it all.
            connection.sendall(pings)


def test_a_client_is_pinged_only_after_a_silence(embedded, connect, monkeypatch):
    monkeypatch.setattr(uvicorn, "Config", partial(uvicorn.Config, ws_ping_interval=3600))
    heard, handle_text = [], BoundedWebSocket.handle_text
    monkeypatch.setattr(
        BoundedWebSocket, "handle_text", lambda *a: heard.append(a[0]) or handle_text(*a)
    )
    server = embedded.serve(worker=False)
    open_socket(connect, server)

    async def is_pinged(interval):
        heard[0].stop_keepalive()
        heard[0].ping_interval = interval
        await asyncio.sleep(0.01)
        heard[0].send_keepalive_ping()
        return heard[0].pending_ping_payload is not None

    assert [server.call(is_pinged(interval)) for interval in (3600, 0.001)] == [False, True]


def test_a_missed_ping_closes_with_a_code_after_which_stock_clients_reconnect(
    embedded, connect, monkeypatch
):
    hasty = partial(uvicorn.Config, ws_ping_interval=0.5, ws_ping_timeout=0.05)
    monkeypatch.setattr(uvicorn, "Config", hasty)
    client = Protocol(Side.CLIENT)
    client.receive_data(all_until_closed(open_socket(connect, embedded.serve(worker=False))))
    assert (client.close_rcvd.code, client.close_rcvd.reason[:12]) == (1013, "UNAVAILABLE:")
