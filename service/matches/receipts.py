"""Signs receipts. The one that all viewers of an entry share is signed once, by its writer."""

from dataclasses import dataclass

from fairtable_proofs.jws import RECEIPT_TYPE

from domain.game.audience import SPECTATOR
from domain.match.aggregate import Step
from domain.match.outline import Outline
from domain.match.receipt import receipt_claims
from domain.match.visible import SeenEntry, is_public, see_entry
from service.players.keys import Keys


@dataclass(frozen=True)
class Receipts:
    keys: Keys

    def sign(self, outline: Outline, seen: SeenEntry, public: bytes = b"") -> str:
        return self.keys.signing.sign(RECEIPT_TYPE, receipt_claims(outline, seen, public))

    def shared(self, step: Step) -> str:
        """Every viewer's receipt for the entry. It is empty if they see different things."""
        entry, match = step
        if not is_public(entry):
            return ""
        return self.sign(match.outline, see_entry(entry, SPECTATOR), entry.public_effects)

    def overheard(self, receipt: bytes) -> str:
        """Another process's shared receipt. It is empty if that one has another key than ours."""
        text = receipt.decode(errors="replace")
        return text if text.startswith(self.keys.signing.header(RECEIPT_TYPE) + ".") else ""
