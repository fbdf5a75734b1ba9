"""Fairtable's public Python API: all that a plug-in game needs."""

from msgspec.structs import replace

from domain.game.audience import EVERYONE, Audience, Viewer, only
from domain.game.interface import Fault, FaultyEdition, Game, Objection, Turn
from domain.game.vocabulary import (
    Character,
    Edition,
    Effect,
    Luck,
    Move,
    Options,
    Setup,
    Table,
    TextUse,
    between,
    prefixed,
)
from domain.values import Value, doc
from domain.values.personal_text import PersonalText

__all__ = [
    "EVERYONE",
    "Audience",
    "Character",
    "Edition",
    "Effect",
    "Fault",
    "FaultyEdition",
    "Game",
    "Luck",
    "Move",
    "Objection",
    "Options",
    "PersonalText",
    "Setup",
    "Table",
    "TextUse",
    "Turn",
    "Value",
    "Viewer",
    "between",
    "doc",
    "only",
    "prefixed",
    "replace",
]
