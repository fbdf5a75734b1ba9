"""A match's latest state as Redis holds it. The seed is no part of a match."""

from functools import cache
from typing import Any

import msgspec

from domain.game.interface import AnyGame
from domain.game.vocabulary import Edition
from domain.match.aggregate import Match
from domain.match.outline import Outline


class Snapshot(msgspec.Struct, array_like=True):
    outline: Outline
    state: msgspec.Raw

    def match(self, game: AnyGame, edition: Edition) -> Match:
        return Match.of(game, edition, self.outline, _state_decoder(game).decode(self.state))


read_snapshot = msgspec.json.Decoder(Snapshot).decode


def snapshot_of(match: Match) -> bytes:
    return msgspec.json.encode((match.outline, match.state))


@cache
def _state_decoder(game: AnyGame) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(game.state_type | None)
