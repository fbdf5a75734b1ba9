"""A match played by guests through the public GraphQL API, as any client would."""

import random
import secrets
from collections.abc import Callable
from typing import Any
from uuid import uuid4

import httpx

from domain.values.errors import Code, Refusal
from domain.values.terminal import printable
from service.cli.narration import narrate

_UPDATE = """{
    entry { version by seat move { label } effects { text rule } }
    match { matchId inviteCode waitingFor seats { character { name } } }
}"""
_CREATE = f"mutation($input: CreateMatchInput!) {{ update: createMatch(input: $input) {_UPDATE} }}"
_JOIN = f"mutation($input: JoinMatchInput!) {{ update: joinMatch(input: $input) {_UPDATE} }}"
_PLAY = f"mutation($input: PlayInput!) {{ update: play(input: $input) {_UPDATE} }}"
_GUEST = "mutation($name: String!) { createGuest(name: $name) { token } }"
_MOVES = "query($id: ID!) { match(id: $id) { version legalMoves { notation textUse } } }"
_RESULT = """query($id: ID!) { match(id: $id) {
    standings { seat place score } seedCommitment seed
    audit { ok entriesChecked findings { message } }
} }"""

Say = Callable[[str], None]


async def play_demo(http: httpx.AsyncClient, game_id: str, seats: int | None, say: Say) -> bool:
    """Narrates each entry as its mover sees it. Returns whether the audit is clean."""
    games = (await _ask(http, None, "{ games { id name minSeats maxSeats } }"))["games"]
    game = next((game for game in games if game["id"] == game_id), None)
    if game is None:
        choices = printable(", ".join(game["id"] for game in games))
        raise Refusal(Code.BAD_INPUT, f"There is no such game. Choose one of: {choices}.")
    if seats is None:
        seats = max(game["minSeats"], min(3, game["maxSeats"]))

    async def guest(number: int) -> str:
        created = await _ask(http, None, _GUEST, name=f"Demo {number}")
        return str(created["createGuest"]["token"])

    async def command(token: str, mutation: str, **given: object) -> Any:
        update = await _ask(http, token, mutation, input={**given, "commandId": str(uuid4())})
        _tell(update["update"], say)
        return update["update"]["match"]

    say(printable(f"{game['name']}, for {seats} guests who play at random.") + "\n")
    tokens = [await guest(0)]
    match = await command(tokens[0], _CREATE, game=game_id, seats=seats)
    for number in range(1, seats):
        tokens.append(await guest(number))
        entropy = secrets.token_hex()
        match = await command(tokens[-1], _JOIN, inviteCode=match["inviteCode"], entropy=entropy)
    while match["waitingFor"]:
        token = tokens[match["waitingFor"][0]]
        view = (await _ask(http, token, _MOVES, id=match["matchId"]))["match"]
        move = random.choice(view["legalMoves"])
        match = await command(
            token,
            _PLAY,
            matchId=match["matchId"],
            move=move["notation"],
            text="A treehouse with a slide" if move["textUse"] == "REQUIRED" else None,
            seenVersion=view["version"],
        )
    return _report(match, (await _ask(http, tokens[0], _RESULT, id=match["matchId"]))["match"], say)


async def _ask(http: httpx.AsyncClient, token: str | None, query: str, **variables: object) -> Any:
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    reply = await http.post(
        "/graphql", json={"query": query, "variables": variables}, headers=headers
    )
    if "json" not in reply.headers.get("content-type", ""):
        raise Refusal(Code.UNAVAILABLE, f"{reply.url} answered {reply.status_code}, not GraphQL.")
    body = reply.json()
    if "data" not in body or body.get("errors"):
        problem = (
            body["errors"][0]["message"] if body.get("errors") else f"{reply.url} is no GraphQL."
        )
        raise Refusal(Code.BAD_INPUT, printable(problem))
    return body["data"]


def _seat_name(match: Any, seat: int) -> str:
    character = match["seats"][seat]["character"]
    return character["name"] if character else f"Seat {seat}"


def _tell(update: Any, say: Say) -> None:
    entry = update["entry"]
    effects = [(effect["text"], effect["rule"]) for effect in entry["effects"]]
    name = _seat_name(update["match"], entry["seat"])
    move = entry["move"] and entry["move"]["label"]
    say("\n".join(narrate(entry["version"], entry["by"], effects, seat_name=name, move=move)))


def _report(match: Any, result: Any, say: Say) -> bool:
    say("\nStandings")
    for standing in result["standings"]:
        name = _seat_name(match, standing["seat"])
        say(printable(f"  {standing['place']}. {name}, with {standing['score']}"))
    audit = result["audit"]
    say(printable(f"Seed        {result['seed']}"))
    say(printable(f"Commitment  {result['seedCommitment']}"))
    verdict = "clean" if audit["ok"] else "FAILED"
    say(f"Audit: {verdict}. {audit['entriesChecked']} entries were decided again from the seed.")
    for finding in audit["findings"]:
        say(printable(f"  {finding['message']}"))
    return bool(audit["ok"])
