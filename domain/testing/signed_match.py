"""A signed match played in memory, with a client's signer in each signing seat."""

from collections.abc import Collection, Mapping
from copy import copy
from typing import Any

from fairtable_proofs.keys import NONCE_BYTES, Secret
from fairtable_proofs.signer import Signer
from fairtable_proofs.values import sha256_hex
from msgspec import UNSET, convert
from msgspec.structs import replace

from domain.game.chance import Seed
from domain.game.interface import AnyGame
from domain.match import commands as cmd
from domain.match.aggregate import Step
from domain.match.signed.state import OpeningStep
from domain.testing.local_match import LocalMatch, player_in


def made_up_secret(name: str) -> Secret:
    return Secret.read(sha256_hex(name.encode())[:28])


class CommandSigner:
    """A client's signer, whose answers are the domain's own types in place of JSON."""

    def __init__(self, signer: Signer) -> None:
        self.client = signer

    def commit(self, nonce: str | None = None) -> cmd.CommitSeat:
        return convert(self.client.commitment(nonce), cmd.CommitSeat)

    def reveal(self) -> cmd.SeatProof:
        return convert(self.client.reveal(), cmd.SeatProof)

    def move(self, notation: str) -> cmd.SeatProof:
        return convert(self.client.move(notation), cmd.SeatProof)

    def optional_move(self, notation: str) -> cmd.SeatProof:
        return convert(self.client.optional_move(notation), cmd.SeatProof)

    def resign(self) -> cmd.SeatProof:
        return convert(self.client.resign(), cmd.SeatProof)


class SignedMatch(LocalMatch):
    """`ask` signs a signer's moves and resignations, unless they come with a proof."""

    def __init__(
        self,
        game: AnyGame,
        seats: int,
        seed: Seed,
        secrets: Mapping[str, Secret] | None = None,
        **options: Any,
    ) -> None:
        self._secrets = secrets or {}
        self._signers: dict[str, Signer] = {}
        super().__init__(game, seats, seed, signed=True, **options)

    def signer(self, player: str) -> CommandSigner:
        """The player's signer, which has seen every entry."""
        if player not in self._signers:
            secret = self._secrets.get(player) or made_up_secret(player)
            self._signers[player] = Signer(self.match.id, player, [secret])
        signer = self._signers[player]
        for entry, _ in self.steps[signer.version :]:
            signer.witness(entry.version, entry.link.hash, entry.public_effects)
        return CommandSigner(signer)

    def forked(self, version: int | None = None) -> "SignedMatch":
        """A copy that goes on from that version, with clients that have seen nothing later."""
        fork = copy(self)
        fork.steps, fork._signers = self.steps[:version], {}
        return fork

    def ask(self, command: cmd.Command, player: str | None = None) -> Step:
        seat = self.match.outline.seat_of(player)
        if player and seat is not None and self.match.outline.signer(seat):
            if isinstance(command, cmd.Play) and not command.proof:
                signer, is_awaited = self.signer(player), self.match.outline.wait_of(seat)
                sign = signer.move if is_awaited else signer.optional_move
                command = replace(command, proof=sign(command.notation))
            elif isinstance(command, cmd.Resign) and not command.proof:
                command = replace(command, proof=self.signer(player).resign())
        return super().ask(command, player)

    def ask_unsigned(self, command: cmd.Command, player: str | None = None) -> Step:
        return super().ask(command, player)

    def seat_everyone(self, unsigned: Collection[int] = ()) -> "SignedMatch":
        for index, seat in enumerate(self.match.outline.seats):
            if seat.player is None:
                signs = UNSET if index in unsigned else True
                self.ask(cmd.JoinMatch(signs=signs), player_in(index))
        return self

    def commit(self, nonce: int = 0) -> "SignedMatch":
        for player in self._asked_to(OpeningStep.COMMIT):
            self.ask(self.signer(player).commit(nonce.to_bytes(NONCE_BYTES).hex()), player)
        return self

    def reveal(self) -> "SignedMatch":
        for player in self._asked_to(OpeningStep.REVEAL):
            self.ask(cmd.AddShare(self.signer(player).reveal()), player)
        return self

    def fill(self) -> "SignedMatch":
        """Seats a signer in each free seat, and takes the match to its start."""
        return self.seat_everyone().commit().reveal()

    def _asked_to(self, step: OpeningStep) -> list[str]:
        outline = self.match.outline
        seats = enumerate(outline.seats)
        return [s.player for i, s in seats if s.player and outline.opening_step(i) is step]
