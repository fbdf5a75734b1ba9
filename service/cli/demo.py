"""A match played by guests through the public GraphQL API, as any client would."""

import random
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import uuid4

from aiohttp import ClientSession
from fairtable_proofs.keys import Secret
from fairtable_proofs.signer import Signer

from domain.values.errors import Code, Refusal
from domain.values.terminal import printable
from service.cli.narration import narrate

_GUEST = "mutation($name: String!) { createGuest(name: $name) { token player { id } } }"
_MOVES = "query($id: ID!) { match(id: $id) { version legalMoves { notation textUse } } }"
_RESULT = """query($id: ID!) { match(id: $id) {
    standings { seat place score } seedCommitment seed
    audit { ok entriesChecked findings { message } }
} }"""
_PROVES = "query($id: ID!) { match(id: $id) { audit { proves } } }"

Say = Callable[[str], None]


class Endpoint(NamedTuple):
    session: ClientSession
    url: str


async def play_demo(
    http: Endpoint, game_id: str, seats: int | None, say: Say, *, signed: bool = False
) -> bool:
    """Narrates each entry as its mover sees it. Returns whether the audit is clean."""
    games = (await _ask(http, None, "{ games { id name minSeats maxSeats } }"))["games"]
    game = next((game for game in games if game["id"] == game_id), None)
    if game is None:
        choices = printable(", ".join(game["id"] for game in games))
        raise Refusal(Code.BAD_INPUT, f"There is no such game. Choose one of: {choices}.")
    if seats is None:
        seats = max(game["minSeats"], min(3, game["maxSeats"]))
    say(printable(f"{game['name']}, for {seats} guests who play at random.") + "\n")
    party = _Party(http, say, signed)
    await party.sit_down(game_id, seats)
    if signed:
        await party.commit_and_reveal()
    while party.match["waitingFor"]:
        await party.move(party.match["waitingFor"][0])
    is_clean = _report(party.match, await party.read(0, _RESULT), say)
    for sentence in (await party.read(0, _PROVES))["audit"]["proves"] if signed else ():
        say(printable(f"  {sentence}"))
    return is_clean


@dataclass
class _Party:
    """Guests in the order of their seats."""

    http: Endpoint
    say: Say
    signed: bool
    match: Any = None
    guests: list[Any] = field(default_factory=list)
    signers: list[Signer] = field(default_factory=list)
    entries: list[Any] = field(default_factory=list)

    async def sit_down(self, game_id: str, seats: int) -> None:
        await self._add_guest()
        terms = {"game": game_id, "seats": seats} | ({"signed": True} if self.signed else {})
        await self._command(0, "createMatch", terms)
        for seat in range(1, seats):
            await self._add_guest()
            brought = {"signs": True} if self.signed else {"entropy": secrets.token_hex()}
            await self._command(
                seat, "joinMatch", {"inviteCode": self.match["inviteCode"], **brought}
            )

    async def commit_and_reveal(self) -> None:
        match_id = self.match["matchId"]
        self.signers = [
            Signer(match_id, guest["player"]["id"], [Secret.generate()]) for guest in self.guests
        ]
        for seat in range(len(self.guests)):
            commitment = self._signer(seat).commitment()
            await self._command(seat, "commitSeat", {"matchId": match_id, **commitment})
        for seat in range(len(self.guests)):
            proof = self._signer(seat).reveal()
            await self._command(seat, "addShare", {"matchId": match_id, "proof": proof})

    async def move(self, seat: int) -> None:
        view = await self.read(seat, _MOVES)
        move = random.choice(view["legalMoves"])
        given = {
            "matchId": self.match["matchId"],
            "move": move["notation"],
            "text": "A treehouse with a slide" if move["textUse"] == "REQUIRED" else None,
            "seenVersion": view["version"],
        }
        proof = self._signer(seat).move(move["notation"]) if self.signed else None
        await self._command(seat, "play", given, proof)

    async def read(self, seat: int, query: str) -> Any:
        token = self.guests[seat]["token"]
        return (await _ask(self.http, token, query, id=self.match["matchId"]))["match"]

    async def _add_guest(self) -> None:
        created = await _ask(self.http, None, _GUEST, name=f"Demo {len(self.guests)}")
        self.guests.append(created["createGuest"])

    def _signer(self, seat: int) -> Signer:
        signer = self.signers[seat]
        for entry in self.entries[signer.version :]:
            signer.witness(entry["version"], entry["hash"], entry["publicEffects"].encode())
        return signer

    async def _command(
        self, seat: int, name: str, given: dict[str, Any], proof: object = None
    ) -> None:
        declared, passed = (", $proof: SeatProof", ", proof: $proof") if proof else ("", "")
        for_signers = "hash publicEffects" if self.signed else ""
        mutation = f"""mutation($input: {name[0].upper()}{name[1:]}Input!{declared}) {{
            {name}(input: $input{passed}) {{
                entry {{ version by seat move {{ label }} effects {{ text rule isTechnical }}
                    {for_signers} }}
                match {{ matchId inviteCode waitingFor seats {{ character {{ name }} }} }}
            }}
        }}"""
        token, given = self.guests[seat]["token"], {**given, "commandId": str(uuid4())}
        update = (await _ask(self.http, token, mutation, input=given, proof=proof))[name]
        _tell(update, self.say)
        self.match = update["match"]
        self.entries.append(update["entry"])


async def _ask(http: Endpoint, token: str | None, query: str, **variables: object) -> Any:
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    request = {"query": query, "variables": variables}
    async with http.session.post(http.url, json=request, headers=headers) as reply:
        if "json" not in reply.content_type:
            raise Refusal(Code.UNAVAILABLE, f"{reply.url} answered {reply.status}, not GraphQL.")
        body = await reply.json(content_type=None)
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
    effects = [(one["text"], one["rule"]) for one in entry["effects"] if not one["isTechnical"]]
    if not effects and not entry["move"]:
        return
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
