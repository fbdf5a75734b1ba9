"""Clients who send too much, send nothing, or ask for all that the limits allow."""

import resource
import socket
from contextlib import ExitStack, suppress
from http.client import HTTPResponse

from tests.faults.checks import patiently
from tests.faults.kinds.registry import fault
from tests.faults.program import OPEN_FILES

_GET = b"GET /v1/games HTTP/1.1\r\nHost: x\r\n"
_SILENT_CONNECTIONS = OPEN_FILES + 76
_ALIASES = 200


@fault
def replica_sent_endless_headers(rig, crowd, rng):
    replica = rng.choice(rig.replicas)
    for start, more in ((b"X: ", b"a"), (b"", b"a"), (b"", b"X: a\r\n")):
        with _connect(replica) as connection:
            connection.sendall(_GET + start + more * (200_000 // len(more)))
            assert _status(connection) == 431
    with _connect(replica) as connection:
        connection.sendall(_GET + b"X: ")
        crowd.until(lambda: _is_cut_off(connection), "the sender was cut off")


@fault
def replica_crowded_by_silent_connections(rig, crowd, rng):
    """They are more than it may have open files."""
    replica = rng.choice(rig.replicas)
    files, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(files, 2 * OPEN_FILES), ceiling))
    with ExitStack() as held:
        silent = [held.enter_context(_connect(replica)) for _ in range(_SILENT_CONNECTIONS)]
        with suppress(ConnectionError):
            assert silent[0].recv(1) == b"", "The longest silent did not make way."
        with _connect(replica) as newcomer:
            newcomer.sendall(_GET + b"\r\n")
            assert _status(newcomer) == 200
        crowd.play(10)


@fault
def replica_asked_dear_questions(rig, crowd, rng):
    last = max(crowd.read, key=lambda seen: seen.version)
    (host,) = (each.players[0] for each in crowd.parties if last.match_id in each.match_ids)
    ask, match = host.on(rng.choice(rig.replicas)).ask, f'match(id: "{last.match_id}"'

    earlier = _aliases(f"{match}, version: {last.version}) {{ hash }}")
    answers = patiently(crowd, ask, f"{{ {earlier} }}")
    assert [*answers.values()] == [{"hash": last.hash}] * _ALIASES

    effects = _aliases("effects { __typename text }")
    query = f"{{ {match}) {{ entries(first: 30) {{ nodes {{ {effects} }} }} }} }}"
    entries = patiently(crowd, ask, query)["match"]["entries"]["nodes"]
    assert len(entries) >= min(last.version, 30)
    assert all([*entry.values()] == [entry["a0"]] * _ALIASES for entry in entries)

    query = "{ myMatches(first: 500) { nodes { matchId scores table { __typename } } } }"
    mine = patiently(crowd, ask, query)["myMatches"]["nodes"]
    assert last.match_id in [each["matchId"] for each in mine]

    logs = _aliases("entries(first: 500) { nodes { version } }")
    refused = host.post(f"{{ myMatches(first: 500) {{ nodes {{ {logs} }} }} }}").json()
    assert "cost" in refused["errors"][0]["message"], refused


def _aliases(field):
    return " ".join(f"a{number}: {field}" for number in range(_ALIASES))


def _connect(replica):
    return socket.create_connection(("127.0.0.1", replica.port), timeout=60)


def _is_cut_off(connection):
    with suppress(ConnectionError):
        connection.sendall(b"a" * 100_000)
        return False
    return True


def _status(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        return response.status
