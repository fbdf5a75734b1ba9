"""A REST client that holds every reply to the server's own OpenAPI document."""

import json
import re
from contextlib import contextmanager
from functools import cache
from random import Random
from typing import NamedTuple

from jsonschema_rs import Draft202012Validator

from tests.harness import ApiError


class Contract:
    def __init__(self, document):
        self.document = document
        self._validators = {}

    def response(self, method, path, status):
        (operations,) = (
            operations
            for template, operations in self.document["paths"].items()
            if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), path)
        )
        responses = operations[method.lower()]["responses"]
        response = responses.get(str(status)) or responses[f"{status // 100}XX"]
        name = response.get("$ref", "").rpartition("/")[2]
        return self.document["components"]["responses"].get(name, response)

    def check_event(self, schema, event):
        schemas = self.document["components"]["schemas"]
        kinds = (schemas[kind["$ref"].rpartition("/")[2]]["properties"] for kind in schema["oneOf"])
        (kind,) = (kind for kind in kinds if kind["event"]["const"] == event.name)
        self.check(kind["data"]["contentSchema"], event.data)

    def check(self, schema, value):
        key = json.dumps(schema)
        if key not in self._validators:
            rooted = schema | {"components": self.document["components"]}
            self._validators[key] = Draft202012Validator(rooted, validate_formats=True)
        self._validators[key].validate(value)


@cache
def contract_of(server):
    return Contract(server.http.get("/v1/openapi.json").json())


class Event(NamedTuple):
    name: str
    id: str | None
    data: dict


class Rest:
    """The same player as a GraphQL `Client`. Paths leave out `/v1`."""

    def __init__(self, client):
        self.server, self.id, self.headers = client.server, client.id, client.headers
        self._contract = contract_of(self.server)

    def send(self, method, path, *, headers=None, **options):
        headers = self.headers | (headers or {})
        reply = self.server.http.request(method, f"/v1{path}", headers=headers, **options)
        self._check(method, path, reply)
        return reply

    def get(self, path, **query):
        return data_of(self.send("GET", path, params=query))

    def post(self, path, key=None, **body):
        headers = {} if key is None else {"Idempotency-Key": key}
        return data_of(self.send("POST", path, headers=headers, json=body or None))

    @contextmanager
    def events(self, path, last_event_id=None, **query):
        headers = self.headers | ({"Last-Event-ID": last_event_id} if last_event_id else {})
        with self.server.http.stream("GET", f"/v1{path}", headers=headers, params=query) as reply:
            if reply.status_code != 200:
                reply.read()
                self._check("GET", path, reply)
                data_of(reply)
            content = self._contract.response("GET", f"/v1{path}", 200)["content"]
            yield self._events(reply, content[_media_type(reply)]["schema"])

    def _events(self, reply, schema):
        fields = {}
        # `iter_lines` would also split at U+2028, which an event stream doesn't.
        pending = b""
        for chunk in reply.iter_bytes():
            *lines, pending = (pending + chunk).split(b"\n")
            for line in lines:
                name, _, value = line.decode().partition(": ")
                fields[name] = value
                if not line and "data" in fields:
                    event = Event(fields["event"], fields.get("id"), json.loads(fields["data"]))
                    self._contract.check_event(schema, event)
                    fields = {}
                    yield event

    def _check(self, method, path, reply):
        response = self._contract.response(method, f"/v1{path}", reply.status_code)
        if "text/html" in response.get("content", ()):
            assert _media_type(reply) == "text/html"
        elif "content" in response:
            self._contract.check(response["content"][_media_type(reply)]["schema"], reply.json())
        else:
            assert not reply.content


def _media_type(reply):
    return reply.headers["content-type"].partition(";")[0]


def data_of(reply):
    if reply.is_error:
        raise ApiError({"message": reply.json()["detail"], "extensions": reply.json()})
    if reply.content and _media_type(reply) == "text/html":
        return reply.text
    return reply.json() if reply.content else None


def play_out(players, match, rng=None):
    """Plays random moves until the match is over, and returns each reply."""
    rng, path, updates = rng or Random(0), f"/matches/{match['matchId']}", []
    while match["waitingFor"]:
        seat = match["waitingFor"][0]
        if match["mySeat"] != seat:
            match = players[seat].get(path)
        move = rng.choice(match["legalMoves"])
        text = None if move["textUse"] == "NONE" else f"Words at {match['version']}"
        body = {"move": move["notation"], "text": text, "seenVersion": match["version"]}
        updates.append(players[seat].post(f"{path}/moves", **body))
        match = updates[-1]["match"]
    return updates
