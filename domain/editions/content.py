"""Editions by content hash: a match names the very board and cards that it was played with."""

from functools import cache

import msgspec
from fairtable_proofs.values import canonical_json, sha256_hex

from domain.game.interface import AnyGame
from domain.game.vocabulary import Edition

STANDARD = "standard"


def edition_hash(edition: Edition) -> str:
    return sha256_hex(canonical_json(edition))


def decode_edition(game: AnyGame, content: bytes | msgspec.Raw) -> Edition:
    edition: Edition = msgspec.json.decode(content, type=game.edition_type)
    return edition


@cache
def standard_edition(game: AnyGame) -> Edition:
    return decode_edition(game, game.standard_edition_file.read_bytes())
