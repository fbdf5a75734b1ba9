"""Stored matches that notice when the rules or the standard edition change."""

import json
from collections.abc import Mapping
from random import Random

import msgspec
from fairtable_proofs.values import canonical_json, sha256_hex
from msgspec import UNSET

from domain.editions.content import edition_hash, standard_edition
from domain.game.interface import AnyGame
from domain.game.options import OptionsText
from domain.match.effects import MatchEffect
from domain.testing.conformance.failure import Nonconformity, at, require
from domain.testing.conformance.options import accepted
from domain.testing.conformance.script import Choice, random_choice
from domain.testing.local_match import LocalMatch, numbered_seed
from domain.values import Value
from domain.values.errors import Refusal

_FOR_EACH_SEAT_COUNT = 3
_FINGERPRINT_LENGTH = 6


class Playthrough(Value, frozen=True):
    """One line of the file. Each move is a seat, a notation, words and the fingerprint after it."""

    game: str
    rules_version: int
    edition_hash: str
    seats: int
    seed: int
    start: str
    moves: tuple[tuple[int, str, str | None, str], ...]
    options: OptionsText = UNSET


def record_playthroughs(game: AnyGame, *, options: Mapping[str, object] | None = None) -> bytes:
    """Random matches at every seat count, as JSON Lines. Store them beside the game's tests.

    `options` are given as in the API. The lines of several calls can be joined into one file.
    """
    playthroughs = [
        _record(game, seats, 100 * seats + number, options)
        for seats in range(game.min_seats, game.max_seats + 1)
        for number in range(_FOR_EACH_SEAT_COUNT)
    ]
    return msgspec.json.Encoder().encode_lines(playthroughs)


def check_playthroughs(game: AnyGame, stored: bytes) -> None:
    """Plays what `record_playthroughs` gave again. Raises `Nonconformity` where it differs."""
    try:
        text = stored.decode(json.detect_encoding(stored))
        playthroughs = msgspec.json.Decoder(Playthrough).decode_lines(text)
    except ValueError as error:
        raise Nonconformity(f"{game.id}: the playthroughs can't be read: {error}") from error
    require(playthroughs, f"{game.id}: there are no playthroughs")
    for playthrough in playthroughs:
        with at(f"{game.id}, {playthrough.seats} seats: seed {playthrough.seed}"):
            _check(game, playthrough)


def _record(game: AnyGame, seats: int, seed: int, given: object) -> Playthrough:
    rng = Random(seed)
    options = accepted(game, standard_edition(game), seats, given)
    local = LocalMatch(game, seats, numbered_seed(seed), options=options).fill()
    start = _fingerprint(local)
    moves = []
    while local.match.outline.waits:
        choice = random_choice(local.match, rng)
        choice.make(local)
        moves.append((choice.seat, choice.notation, choice.text, _fingerprint(local)))
    edition = edition_hash(standard_edition(game))
    return Playthrough(
        game.id, game.rules_version, edition, seats, seed, start, tuple(moves), options
    )


def _check(game: AnyGame, stored: Playthrough) -> None:
    require(
        (stored.game, stored.rules_version) == (game.id, game.rules_version),
        f"the playthrough is of {stored.game} at rules version {stored.rules_version}",
    )
    require(
        stored.edition_hash == edition_hash(standard_edition(game)),
        "the standard edition has changed. If that is meant, record the playthroughs anew",
    )
    local = LocalMatch(
        game, stored.seats, numbered_seed(stored.seed), options=stored.options
    ).fill()
    _require_no_drift(local, stored.start)
    for seat, notation, text, fingerprint in stored.moves:
        try:
            Choice(seat, notation, text).make(local)
        except Refusal as refusal:
            version = local.match.version + 1
            raise Nonconformity(f"version {version}: `{notation}` is refused: {refusal}") from None
        _require_no_drift(local, fingerprint)
    require(local.match.outline.is_over, "the playthrough stops before the match ends")


def _require_no_drift(local: LocalMatch, fingerprint: str) -> None:
    require(
        _fingerprint(local) == fingerprint,
        f"version {local.match.version}: the rules have drifted. Old matches would fail their "
        "audit: undo the change, or release it as a new `rules_version`",
    )


def _fingerprint(local: LocalMatch) -> str:
    """Covers all that the game decided in the last entry, and the moves that it then allows."""
    body, match = local.steps[-1].entry.body, local.match
    effects = [effect for effect in body.effects if not isinstance(effect, MatchEffect)]
    waits = [
        (
            wait.seat,
            wait.since,
            sorted((m.notation, m.text_use) for m in match.legal_moves(wait.seat)),
        )
        for wait in match.outline.waits
    ]
    decided = (body.move, body.draws, effects, waits, match.outline.standings, *match.setup.teams)
    return sha256_hex(canonical_json(decided))[:_FINGERPRINT_LENGTH]
