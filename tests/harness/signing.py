"""Signed matches played through the API, with the Python client's signer."""

from random import Random
from secrets import token_hex

import msgspec
from fairtable_proofs.keys import Secret
from fairtable_proofs.signer import Signer

from tests.harness.client import UPDATE

_ENTRIES = """query($id: ID!, $after: String) { match(id: $id) {
    entries(after: $after) { nodes { version hash publicEffects } }
} }"""


class Device:
    """One player's client in one match. Two devices share nothing but her secret."""

    def __init__(self, client, match_id, secret=None):
        self.client, self.match_id = client, match_id
        self.secret = secret or Secret.generate()
        self._nonce = token_hex(16)
        self._signer = Signer(match_id, client.id, [self.secret])

    @property
    def signer(self):
        """It has seen every entry."""
        while True:
            after = str(self._signer.version)
            page = self.client.ask(_ENTRIES, id=self.match_id, after=after)["match"]["entries"]
            for entry in page["nodes"]:
                effects = entry["publicEffects"].encode()
                self._signer.witness(entry["version"], entry["hash"], effects)
            if len(page["nodes"]) < 100:
                return self._signer

    def commitment(self):
        return self.signer.commitment(self._nonce)

    def commit(self):
        given = {"matchId": self.match_id, **self.commitment()}
        return self.client.command("commitSeat", input_type="CommitSeatInput", **given)

    def reveal(self):
        given = {"matchId": self.match_id, "proof": self.signer.reveal()}
        return self.client.command("addShare", input_type="AddShareInput", **given)

    def play(self, move, text=None, proof=None, **more):
        proof = proof or self.signer.move(move)
        return self._send("play", "PlayInput", proof, move=move, text=text, **more)

    def resign(self, **more):
        return self._send("resign", "MatchInput", self.signer.resign(), **more)

    def _send(self, name, kind, proof, **given):
        query = f"""mutation($input: {kind}!, $proof: SeatProof) {{
            {name}(input: $input, proof: $proof) {{ {UPDATE} }}
        }}"""
        given["matchId"] = self.match_id
        return self.client.ask(query, input=given, proof=msgspec.to_builtins(proof))[name]


class SignedParty:
    """Signers who have sat down at one match, in the order of their seats."""

    def __init__(self, players, match_id):
        self.players, self.host, self.id = players, players[0], match_id
        self.devices = [Device(player, match_id) for player in players]
        self.updates = []
        self.rng = Random(0)

    @classmethod
    def invited(cls, server, game="friends-forever", seats=2, **options):
        host, *guests = players = [server.guest(f"Player {seat}") for seat in range(seats)]
        match = host.command("createMatch", game=game, seats=seats, signed=True, **options)["match"]
        for guest in guests:
            guest.command("joinMatch", inviteCode=match["inviteCode"], signs=True)
        return cls(players, match["matchId"])

    @property
    def latest(self):
        return self.updates[-1]["match"]

    @property
    def mover(self):
        return self.devices[self.latest["waitingFor"][0]]

    def commit(self):
        self.updates += [device.commit() for device in self.devices]
        return self

    def reveal(self):
        self.updates += [device.reveal() for device in self.devices]
        return self

    def start(self):
        return self.commit().reveal()

    def choose(self, device):
        """One of her legal moves, and its words."""
        move = self.rng.choice(device.client.match(self.id)["legalMoves"])
        return move["notation"], "A secret wish" if move["textUse"] != "NONE" else None

    def play(self, moves=1):
        for _ in range(moves):
            self.updates.append(self.mover.play(*self.choose(self.mover)))
        return self
