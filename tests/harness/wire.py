"""The protocols as they are on the wire, for what a polite client would never send."""

import json
import socket
import struct
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from domain.game.catalogue import installed_games
from service.api.schema import build_schema

SCHEMA = build_schema(installed_games())
PROTOCOL = "graphql-transport-ws"
FOLLOW = """subscription($id: ID!, $after: Int) {
    matchUpdates(matchId: $id, afterVersion: $after) { entry { version } } }"""


class Clock:
    """For `wiring={"now": clock}`."""

    def __init__(self):
        self.ahead = timedelta()

    def __call__(self):
        return datetime.now(UTC) + self.ahead

    def advance(self, **time):
        self.ahead += timedelta(**time)


def code_of(response):
    return response.json()["errors"][0]["extensions"]["code"]


class Socket:
    def __init__(self, connection):
        self.connection = connection

    def say(self, **message):
        self.connection.send(json.dumps(message))

    def subscribe(self, operation_id, query, **variables):
        self.say(
            type="subscribe", id=operation_id, payload={"query": query, "variables": variables}
        )

    def hear(self):
        return json.loads(self.connection.recv(30))

    def hear_error(self):
        message = self.hear()
        assert message["type"] == "error"
        return message["id"], message["payload"][0]["extensions"]["code"]

    def closing(self):
        """The close frame's code, and the error code in its reason. Messages are passed over."""
        with pytest.raises(ConnectionClosed) as closed:
            while True:
                self.hear()
        return closed.value.rcvd.code, closed.value.rcvd.reason.partition(":")[0]


@contextmanager
def open_socket(server, client=None, **options):
    """With a client, the socket is past `connection_ack`."""
    url = server.url.replace("http", "ws", 1) + "/graphql"
    with connect(url, **{"subprotocols": [PROTOCOL], "proxy": None} | options) as connection:
        opened = Socket(connection)
        if client is not None:
            opened.say(type="connection_init", payload=client.headers)
            assert opened.hear() == {"type": "connection_ack"}
        yield opened


@contextmanager
def open_events(client, query, **variables):
    """An iterator of the stream's `(name, data)`."""
    headers = client.headers | {"Accept": "text/event-stream"}
    body = {"query": query, "variables": variables}
    with client.server.http.stream("POST", "/graphql", json=body, headers=headers) as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        yield events_in(response.iter_lines())


def events_in(lines):
    for line in lines:
        if line.startswith("event: "):
            data = next(lines).removeprefix("data:").strip()
            yield line.removeprefix("event: "), json.loads(data) if data else None


def tcp(server, receive_buffer=None):
    connection = socket.socket()
    if receive_buffer:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    connection.settimeout(30)
    connection.connect(("127.0.0.1", urlsplit(server.url).port))
    return connection


def read_until(connection, marker):
    received = b""
    while marker not in received:
        chunk = connection.recv(65536)
        assert chunk, received[-500:]
        received = received[-len(marker) :] + chunk
    return received


def reset(connection):
    """Drops it with no goodbye of any kind."""
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    connection.close()


def start_by_socket(connection, client, query, **variables):
    connection.sendall(
        b"GET /graphql HTTP/1.1\r\nHost: test\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n"
        b"Sec-WebSocket-Protocol: %b\r\n\r\n" % PROTOCOL.encode()
    )
    read_until(connection, b"\r\n\r\n")
    for message in (
        {"type": "connection_init", "payload": client.headers},
        {"type": "subscribe", "id": "1", "payload": {"query": query, "variables": variables}},
    ):
        text = json.dumps(message).encode().ljust(126)
        connection.sendall(struct.pack("!BBHI", 0x81, 0xFE, len(text), 0) + text)


def start_by_events(connection, client, query, **variables):
    body = json.dumps({"query": query, "variables": variables}).encode()
    connection.sendall(
        b"POST /graphql HTTP/1.1\r\nHost: test\r\nAccept: text/event-stream\r\n"
        b"Content-Type: application/json\r\nAuthorization: Bearer %b\r\n"
        b"Content-Length: %d\r\n\r\n%b" % (client.token.encode(), len(body), body)
    )
