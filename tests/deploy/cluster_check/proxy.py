"""Clients of the chart's Ingress, which Traefik serves over TLS on the node's loopback."""

import json
import ssl
import uuid

import httpx

URL = "https://localhost"
GUEST = 'mutation { createGuest(name: "Dee") { token } }'
UPDATES = """subscription ($id: ID!) {
    matchUpdates(matchId: $id, afterVersion: 0) { match { status version waitingFor } }
}"""
CREATED = "{ match { matchId inviteCode } }"
MOVES = "query ($id: ID!) { match(id: $id) { version legalMoves { notation } } }"


def client(certificate, address="127.0.0.1"):
    trust = ssl.create_default_context(cafile=certificate)
    transport = httpx.HTTPTransport(verify=trust, local_address=address)
    return httpx.Client(base_url=URL, transport=transport, timeout=120, trust_env=False)


def is_up(http):
    try:
        return http.get("/readyz").is_success
    except httpx.TransportError:
        return False


def may_be_a_guest(http, **headers):
    reply = http.post("/graphql", json={"query": GUEST}, headers=headers).json()
    codes = [error["extensions"]["code"] for error in reply.get("errors", ())]
    assert codes in ([], ["RATE_LIMITED"]), reply
    return not codes


def play_over_an_event_stream(http):
    """Each move waits for the stream to tell of the last, so a proxy that buffers would stall."""

    def ask(headers, query, **variables):
        body = {"query": query, "variables": variables}
        reply = http.post("/graphql", json=body, headers=headers).json()
        assert "errors" not in reply, reply
        return next(iter(reply["data"].values()))

    def command(seat, name, **given):
        kind = f"{name[0].upper()}{name[1:]}Input"
        query = f"mutation ($i: {kind}!) {{ {name}(input: $i) {CREATED} }}"
        return ask(seats[seat], query, i=given | {"commandId": str(uuid.uuid4())})["match"]

    seats = [{"Authorization": f"Bearer {ask({}, GUEST)['token']}"} for _ in range(2)]
    match = command(0, "createMatch", game="friends-forever", seats=2)
    command(1, "joinMatch", inviteCode=match["inviteCode"])
    body = {"query": UPDATES, "variables": {"id": match["matchId"]}}
    headers = seats[0] | {"Accept": "text/event-stream"}
    with http.stream("POST", "/graphql", json=body, headers=headers) as stream:
        for line in stream.iter_lines():
            if not line.startswith("data: {"):
                continue
            view = json.loads(line.removeprefix("data:"))["data"]["matchUpdates"]["match"]
            if view["status"] == "FINISHED":
                return view["version"]
            for seat in view["waitingFor"][:1]:
                move, *_ = ask(seats[seat], MOVES, id=match["matchId"])["legalMoves"]
                command(seat, "play", matchId=match["matchId"], move=move["notation"])
    raise AssertionError("The stream ended before its match.")
