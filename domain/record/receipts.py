"""Checks receipts with the game's rules, which say exactly what each viewer was told."""

from collections.abc import Mapping

import msgspec
from fairtable_proofs.record.receipts import ReceiptDesk, ReceiptOutcome
from fairtable_proofs.values import Json
from msgspec.structs import replace

from domain.game.audience import SPECTATOR, WHOLE_TRUTH, Viewer
from domain.game.interface import AnyGame
from domain.match.aggregate import DamagedLog
from domain.match.entry import read_entry
from domain.match.outline import Outline
from domain.match.receipt import ReceiptClaims, receipt_claims
from domain.match.visible import see_entry
from domain.record.document import Record, RecordEntry
from domain.record.scenes import read_seen


class RulesDesk(ReceiptDesk):
    def __init__(
        self,
        record: Record,
        fields: Json,
        keys: Mapping[str, Json],
        game: AnyGame,
        outline: Outline,
    ) -> None:
        super().__init__(fields, keys)
        self._typed = record
        self._game = game
        self._outline = outline

    def judge_content(self, told: Json, entry: Json) -> ReceiptOutcome:
        try:
            views = self._claims_of(msgspec.convert(entry, RecordEntry))
        except (ValueError, DamagedLog):
            return super().judge_content(told, entry)
        claims = msgspec.convert(told, ReceiptClaims)
        if claims in views:
            return ReceiptOutcome.CONFIRMED
        # Before the end, the record shows one viewer's part, and the receipt may be another's.
        if self._typed.view is not None and _differ_only_in_secrets(claims, views[0]):
            return ReceiptOutcome.HASH_CONFIRMED
        return ReceiptOutcome.CONTRADICTED

    def _claims_of(self, entry: RecordEntry) -> list[ReceiptClaims]:
        """What each viewer's receipt would say."""
        if self._typed.view is not None:
            return [receipt_claims(self._outline, read_seen(self._game, entry))]
        whole = read_entry(self._game, self._typed.link(entry))
        viewers = (WHOLE_TRUTH, SPECTATOR, *map(Viewer, range(len(self._outline.seats))))
        return [receipt_claims(self._outline, see_entry(whole, viewer)) for viewer in viewers]


def _differ_only_in_secrets(told: ReceiptClaims, shown: ReceiptClaims) -> bool:
    move = told.move if None in (told.move, shown.move) else shown.move
    return told == replace(shown, move=move, effects_digest=told.effects_digest)
