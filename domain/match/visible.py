"""The one filter between the log and a viewer."""

from datetime import datetime

from msgspec import UNSET, UnsetType

from domain.game.audience import EVERYONE, SPECTATOR, Viewer
from domain.game.vocabulary import Effect, Move, Table
from domain.match.aggregate import Match
from domain.match.commands import Actor, MoveCommand, SeatProof, proof_of
from domain.match.entry import Entry
from domain.values import Value
from domain.values.personal_text import PersonalText


class SeenEntry(Value, frozen=True):
    """An entry as one viewer gets it. Its command and its draws are never part of it."""

    version: int
    at: datetime
    by: Actor
    seat: int | None
    move: Move | None
    text: PersonalText | None
    effects: tuple[Effect, ...]
    hash: str
    proof: SeatProof | UnsetType = UNSET
    """Shown only to its own seat, since a rival could test it against each possible hidden move."""


def see_entry(entry: Entry, viewer: Viewer) -> SeenEntry:
    body = entry.body
    move, text = None, None
    if body.move is not None and body.seat is not None:
        admitted = body.move.audience(body.seat).admits(viewer)
        if admitted and isinstance(body.command, MoveCommand):
            move, text = body.move, body.command.text
    effects = body.effects
    if entry.has_secret_effects:
        effects = tuple([effect for effect in effects if effect.audience().admits(viewer)])
    proof = proof_of(body.command) or UNSET
    if proof and (body.seat is None or not viewer.sees_secrets_of(body.seat) or move != body.move):
        proof = UNSET
    link = entry.link
    return SeenEntry(
        link.version, body.at, body.by, body.seat, move, text, effects, link.hash, proof
    )


def is_public(entry: Entry) -> bool:
    """Whether every viewer sees the same move and effects."""
    body = entry.body
    if entry.has_secret_effects:
        return False
    return body.move is None or body.seat is None or body.move.audience(body.seat) == EVERYONE


def see_table(match: Match, viewer: Viewer) -> Table | None:
    """The table as one viewer may see it, or None before the match has started."""
    if match.state is None:
        return None
    game = match.game
    return game.table(match.setup, match.state, SPECTATOR if game.table_is_public else viewer)


def withheld_texts(latest: Match, reader: Viewer) -> frozenset[PersonalText]:
    """The texts that `reader` may not read, even when looking at the match as another viewer."""
    if latest.state is None:
        return frozenset()
    private = latest.game.private_texts(latest.state)
    return frozenset(text for text, audience in private.items() if not audience.admits(reader))
