"""A crowd's requests begin a few at a time, and commands and probes pass them."""

import json
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPResponse
from urllib.parse import urlsplit

import pytest

from service.server.bounded_http import BoundedHttp
from service.server.readers_queue import seems_to_read

CROWD = 100


def posting(query):
    body = json.dumps({"query": query})
    head = f"Host: here\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    return f"POST /graphql HTTP/1.1\r\n{head}\r\n\r\n{body}".encode()


@pytest.mark.parametrize(
    ("request_bytes", "may_wait"),
    [
        (posting("{ games { id } }"), True),
        (b"GET /v1/games HTTP/1.1\r\n\r\n", True),
        (posting("mutation { signOut }"), False),
        (b"POST /v1/matches HTTP/1.1\r\n\r\n", False),
        (b"GET /healthz HTTP/1.1\r\n\r\n", False),
        (b"GET /" + b"a" * 20_000, False),
    ],
    ids=["query", "GET", "mutation", "POST", "probe", "long"],
)
def test_only_short_requests_that_read_may_wait(request_bytes, may_wait):
    assert seems_to_read(request_bytes) is may_wait


def test_a_command_passes_a_crowd_that_came_first_and_all_are_answered(embedded, monkeypatch):
    server, begun, on_body = embedded.serve(), [], BoundedHttp.on_body
    monkeypatch.setattr(BoundedHttp, "on_body", lambda *a: begun.append(a[1]) or on_body(*a))
    reading = posting("{ __typename }")
    command = posting('mutation { createGuest(name: "Ada") { token } }')
    with ExitStack() as held:
        sockets = []
        for _ in range(CROWD + 1):
            connection = HTTPConnection(urlsplit(server.url).netloc, timeout=60)
            held.enter_context(closing(connection)).request("GET", "/healthz")
            connection.getresponse().read()
            sockets.append(connection.sock)

        async def send_while_the_server_stands_still():
            requests = [*[reading] * (CROWD - 1), reading[:-1], command]
            for one, request in zip(sockets, requests, strict=True):
                one.sendall(request)

        server.call(send_while_the_server_stands_still())
        sockets[-2].sendall(reading[-1:])
        for one in sockets:
            with HTTPResponse(one) as answer:
                answer.begin()
                assert json.load(answer).keys() == {"data"}
    assert [b"mutation" in body for body in begun].index(True) < CROWD / 2
