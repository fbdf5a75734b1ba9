"""A plain GraphQL client."""

import json
from contextlib import contextmanager

import httpx
import pytest
from websockets.sync.client import connect

MATCH = """matchId version hash status inviteCode mySeat waitingFor
    legalMoves { notation textUse } standings { seat place score }"""
UPDATE = f"entry {{ version by seat hash receipt move {{ notation }} }} match {{ {MATCH} }}"

_INPUT_TYPES = {
    "createMatch": "CreateMatchInput",
    "joinMatch": "JoinMatchInput",
    "addEntropy": "AddEntropyInput",
    "addBot": "AddBotInput",
    "play": "PlayInput",
    "removePlayer": "SeatInput",
    "nameFirstSeat": "SeatInput",
}


class ApiError(Exception):
    def __init__(self, error):
        super().__init__(error)
        self.message = error["message"]
        self.code = error["extensions"]["code"]
        self.reason = error["extensions"].get("reason")
        self.field = error["extensions"].get("field")
        self.rule = error["extensions"].get("rule")


@contextmanager
def refused(code):
    with pytest.raises(ApiError) as caught:
        yield caught
    assert caught.value.code == code, caught.value.message


class Endpoint:
    def __init__(self, url):
        self.url = url
        self.http = httpx.Client(base_url=url, timeout=30, verify=False, trust_env=False)

    def anonymous(self):
        return Client(self)

    def guest(self, name="Guest"):
        query = "mutation($name: String!) { createGuest(name: $name) { token player { id } } }"
        created = Client(self).ask(query, name=name)["createGuest"]
        return Client(self, created["token"], created["player"]["id"])


class Client:
    def __init__(self, server, token=None, player_id=None):
        self.server, self.token, self.id = server, token, player_id
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def on(self, server):
        """The same player, talking to another replica."""
        return Client(server, self.token, self.id)

    def post(self, query, /, **variables):
        body = json.dumps({"query": query, "variables": variables})
        headers = {**self.headers, "Content-Type": "application/json"}
        return self.server.http.post("/graphql", content=body, headers=headers)

    def ask(self, query, /, **variables):
        """The data, or the first error as an `ApiError`."""
        return _data(self.post(query, **variables).json())

    def command(self, name, selection=UPDATE, input_type=None, **given):
        kind = input_type or _INPUT_TYPES.get(name, "MatchInput")
        query = f"mutation($input: {kind}!) {{ {name}(input: $input) {{ {selection} }} }}"
        return self.ask(query, input=given)[name]

    def match(self, match_id, selection=MATCH, **arguments):
        """Arguments are `version`, `asSeat` and `wholeTruth`."""
        query = f"""query($id: ID!, $version: Int, $asSeat: Int, $wholeTruth: Boolean! = false) {{
            match(id: $id, version: $version, asSeat: $asSeat, wholeTruth: $wholeTruth) {{
                {selection}
            }}
        }}"""
        return self.ask(query, id=match_id, **arguments)["match"]

    @contextmanager
    def subscribe(self, query, /, **variables):
        """An iterator of each result's data, over a WebSocket. An error raises `ApiError`."""
        url = self.server.url.replace("http", "ws", 1) + "/graphql"
        with connect(
            url, subprotocols=["graphql-transport-ws"], proxy=None, max_queue=None
        ) as socket:
            socket.send(json.dumps({"type": "connection_init", "payload": self.headers}))
            assert json.loads(socket.recv(30))["type"] == "connection_ack"
            payload = {"query": query, "variables": variables}
            socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": payload}))
            yield _results(socket)

    @contextmanager
    def follow(self, match_id, selection=UPDATE, **arguments):
        """An iterator of updates. Arguments are `afterVersion` and `afterHash`."""
        query = f"""subscription($id: ID!, $afterVersion: Int, $afterHash: String) {{
            matchUpdates(matchId: $id, afterVersion: $afterVersion, afterHash: $afterHash) {{
                {selection}
            }}
        }}"""
        with self.subscribe(query, id=match_id, **arguments) as results:
            yield (result["matchUpdates"] for result in results)


def _data(result):
    if result.get("errors"):
        raise ApiError(result["errors"][0])
    return result["data"]


def _results(socket):
    while (message := json.loads(socket.recv(30)))["type"] != "complete":
        if message["type"] == "error":
            raise ApiError(message["payload"][0])
        if message["type"] == "next":
            yield _data(message["payload"])
