"""The benchmark's light client must send what the JavaScript library sends."""

import json

import pytest

from bench.stage import prepare_load
from service.api.graphql.engine import Engine
from service.api.graphql.over_websocket import Connection
from tests.stores.node import run_node

LIBRARY = """
import { Client } from "./clients/javascript/src/index.js";
const [url, options] = [process.argv[1], JSON.parse(process.argv[2])];
const clients = [0, 1, 2, 3].map(() => new Client(url));
for (const client of clients) await client.signInAsGuest("Guest");
const terms = { game: "friends-forever", seats: 4, visibility: "PUBLIC", ...options };
const seats = [await clients[0].createMatch(terms)];
for (const client of clients.slice(1)) seats.push(await client.joinMatch({ matchId: seats[0].id }));
await Promise.all(seats.map((seat) => seat.until(({ status }) => status === "PLAYING")));
// An answer over the socket shows that it is open, and so will carry the moves.
for (const client of clients) for await (const _ of client.subscribe("{ __typename }"));
for (let moves = 0; moves < 8; moves++) {
  const mover = seats.find(({ legalMoves }) => legalMoves.length > 0);
  const { version } = await mover.play(mover.legalMoves[0]);
  await Promise.all(seats.map((seat) => seat.until((view) => view.version >= version)));
}
process.exit(0);
"""
LIGHT = """
import { openTable } from "./bench/load/fairtable.mjs";
const table = await openTable(process.argv[1], JSON.parse(process.argv[2]));
const match = await table.sit(await table.prepare());
for (let moves = 0; moves < 8; moves++) await match.move();
process.exit(0);
"""


def shape(value):
    if isinstance(value, dict):
        return {name: shape(inner) for name, inner in value.items()}
    return len(value) if isinstance(value, str) else type(value).__name__


@pytest.fixture
def play(api, monkeypatch):
    """Runs a script, and gives its last subscription and its other requests during play."""
    prepare_load()
    requests, by_socket, admit, start = [], [], Engine.admit, Connection._start
    monkeypatch.setattr(Engine, "admit", lambda *a: requests.append(a[1]) or admit(*a))
    monkeypatch.setattr(
        Connection, "_start", lambda *a: by_socket.append(a[1].payload) or start(*a)
    )

    def play(script, **options):
        requests.clear()
        ran = run_node("--input-type=module", "-e", script, api.url, json.dumps(options))
        assert ran.returncode == 0, ran.stderr
        for request in requests:
            request.variables = shape(request.variables or {})
            request.variables.get("input", {}).pop("move", None)
        sent = [(one.query, one.variables, any(one is s for s in by_socket)) for one in requests]
        following = [one for one in sent if one[0].startswith("subscription")]
        first_move = next(at for at, one in enumerate(sent) if " play(" in one[0])
        return following[-1], [one for one in sent[first_move:] if one not in following]

    return play


@pytest.mark.parametrize("signed", [True, False])
def test_the_light_client_sends_what_the_library_sends(play, signed):
    following, moves = play(LIBRARY, signed=signed)
    assert len(moves) == 8
    assert play(LIGHT, signed=signed) == (following, moves)


@pytest.mark.parametrize("traffic", ["wholeViews", "apollo", "rest"])
def test_the_other_kinds_of_client_can_play(api, traffic):
    prepare_load()
    options = json.dumps({"traffic": traffic, "signed": True})
    ran = run_node("--input-type=module", "-e", LIGHT, api.url, options)
    assert ran.returncode == 0, ran.stderr
