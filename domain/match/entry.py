"""One accepted command and all that it caused."""

import operator
from collections.abc import Iterable
from datetime import datetime
from functools import cache, cached_property, reduce
from typing import Any, Generic, TypeVar

import msgspec
from fairtable_proofs.values import canonical_json, sha256_hex

from domain.game.audience import EVERYONE, SPECTATOR
from domain.game.chance import Draw
from domain.game.interface import AnyGame
from domain.game.vocabulary import Effect, Move
from domain.match.chain import Link
from domain.match.commands import Actor, Command
from domain.match.effects import COMMON_EFFECTS, MatchEffect
from domain.match.signed.effects import SIGNING_EFFECTS
from domain.values import Value

MoveT = TypeVar("MoveT")
EffectT = TypeVar("EffectT")

MATCH_EFFECTS = COMMON_EFFECTS + SIGNING_EFFECTS
"""Every effect that is no game's own."""


class Request(Value, frozen=True):
    """A command, with who asks and when. Bots, clocks and the system ask as no player."""

    command: Command
    at: datetime
    player: str | None = None
    command_digest: str | None = None


class Body(Value, Generic[MoveT, EffectT], frozen=True):
    """The part of an entry that its digest covers."""

    at: datetime
    by: Actor
    player: str | None
    seat: int | None
    command_digest: str | None
    command: Command
    move: MoveT | None
    draws: tuple[Draw, ...]
    effects: tuple[EffectT, ...]
    player_signature: str | None
    """Always null. A player's signature is in the command's `proof`."""

    @property
    def request(self) -> Request:
        return Request(self.command, self.at, self.player, self.command_digest)


class Entry(Value, frozen=True, dict=True):
    link: Link
    body: Body[Move, Effect]

    @property
    def version(self) -> int:
        return self.link.version

    @cached_property
    def has_secret_effects(self) -> bool:
        audiences = [effect.audience() for effect in self.body.effects]
        return audiences.count(EVERYONE) < len(audiences)

    @cached_property
    def public_effects(self) -> bytes:
        effects = self.body.effects
        return public_effects(effects) if self.has_secret_effects else canonical_json(effects)


def public_effects(effects: Iterable[Effect]) -> bytes:
    """Those that a spectator may see, as canonical JSON."""
    return canonical_json([effect for effect in effects if effect.audience().admits(SPECTATOR)])


def command_digest(player: str | None, command_id: str) -> str:
    """The digest of a command id. The log never holds the id, which could be personal text."""
    return sha256_hex(canonical_json([player, command_id]))


def read_entry(game: AnyGame, link: Link) -> Entry:
    return Entry(link, _body_decoder(game).decode(link.body))


class _Tagged(msgspec.Struct):
    type: str


_untyped_body = msgspec.json.Decoder(Body[Any, msgspec.Raw]).decode
_tag = msgspec.json.Decoder(_Tagged).decode
_MATCH_EFFECT_DECODERS = {kind.__name__: msgspec.json.Decoder(kind) for kind in MATCH_EFFECTS}


def read_outline_entry(link: Link) -> Entry:
    """The entry without its game's move and effects. It reads even if the game is not installed."""
    body = _untyped_body(link.body)
    effects = read_shared_effects(body.effects)
    outline_body: Any = msgspec.structs.replace(body, move=None, effects=effects)
    return Entry(link, outline_body)


def read_shared_effects(effects: Iterable[msgspec.Raw]) -> tuple[MatchEffect, ...]:
    """Decodes the effects that all games share, and passes over a game's own."""
    return tuple(
        decoder.decode(raw)
        for raw in effects
        if (decoder := _MATCH_EFFECT_DECODERS.get(_tag(raw).type))
    )


@cache
def _body_decoder(game: AnyGame) -> msgspec.json.Decoder[Body[Move, Effect]]:
    moves = reduce(operator.or_, game.move_types)
    effects = reduce(operator.or_, MATCH_EFFECTS + game.effect_types)
    generic_body: Any = Body
    return msgspec.json.Decoder(generic_body[moves, effects])
