"""The kinds of data that a game defines. Their API types and JSON Schemas derive from them.

Fields may be `int`, `str`, `bool`, `datetime`, a `StrEnum`, a `Value`, `PersonalText`,
`tuple[X, ...]` or `X | None`. Give each class a docstring and each field a `doc`.
"""

from collections.abc import Callable
from enum import StrEnum
from typing import Annotated, Any, ClassVar, Generic, TypeVar

import msgspec

from domain.game.audience import Audience
from domain.values import Value, doc


def type_name(prefix: str, class_name: str) -> str:
    """A class's name in the log and the API, where all games share one namespace."""
    return class_name if class_name.startswith(prefix) else prefix + class_name


def prefixed(prefix: str) -> Callable[[str], str]:
    """The `tag` for a game's base classes: `class NimMove(Move, tag=prefixed("Nim"))`."""
    return lambda qualified_name: type_name(prefix, qualified_name.rpartition(".")[2])


class Character(Value, frozen=True):
    """A figure that one seat plays."""

    key: Annotated[str, doc("What to pass as `character` when taking a seat.")]
    name: Annotated[str, doc("The name to show.")]


class Edition(Value, frozen=True, kw_only=True):
    """The board and cards that a match is played with."""

    game: Annotated[str, doc("The id of the game that it is for.")]
    name: Annotated[str, doc("The name to show.")]


EditionT = TypeVar("EditionT", bound=Edition)


class Options(Value, frozen=True):
    """What the host may choose when she creates a match.

    Each field has a default, and is a `bool`, a `StrEnum`, an `int` with `between`, or `X | None`.
    None is a `str`, because options are logged and personal text must never be.
    """


def between(least: int, most: int) -> msgspec.Meta:
    """An option's range, both ends included: `Annotated[int, between(1, 9), doc("...")]`."""
    return msgspec.Meta(ge=least, le=most)


Teams = tuple[tuple[int, ...], ...]
"""The seats of each team. A team's number is its index."""


def team_of(teams: Teams, seat: int) -> int | None:
    return next((number for number, team in enumerate(teams) if seat in team), None)


class Setup(Value, Generic[EditionT], frozen=True):
    """The public facts that stay fixed once a match has started."""

    edition: EditionT
    characters: tuple[Character | None, ...]
    options: Any = None
    """An instance of the game's `options_type`, if it has one."""
    teams: Teams = ()

    @property
    def seats(self) -> range:
        return range(len(self.characters))

    def team_of(self, seat: int) -> int | None:
        """The index in `teams` of the seat's team. None for a seat that plays alone."""
        return team_of(self.teams, seat)

    def name(self, seat: int) -> str:
        """What sentences call a seat. Never the player's name, which is personal text."""
        character = self.characters[seat]
        return character.name if character else f"Seat {seat}"


class TextUse(StrEnum):
    """Whether a move takes free text."""

    NONE = "NONE"
    OPTIONAL = "OPTIONAL"
    REQUIRED = "REQUIRED"


class Move(Value, frozen=True, tag_field="type"):
    """One choice that a seat may make."""

    text_use: ClassVar[TextUse] = TextUse.NONE

    @property
    def notation(self) -> str:
        """Short, stable, and unique among a seat's legal moves."""
        raise NotImplementedError

    def label(self, setup: Setup[Any]) -> str:
        """What a button for this move says."""
        raise NotImplementedError

    def audience(self, mover: int) -> Audience:
        """Who may see the move and its text. Everyone sees that the seat moved."""
        raise NotImplementedError


class Luck(Value, frozen=True):
    """One seat's roll or spin, for a report to show beside what fair luck gives."""

    seat: int
    source: str
    """What was rolled or spun, such as "the die"."""
    face: int | str
    faces: tuple[int | str, ...]
    """All that could have come up, each as likely as the others. A face may repeat."""


class Effect(Value, frozen=True, kw_only=True, tag_field="type"):
    """One thing that happened. It holds all that is needed to reach the next state."""

    rule: Annotated[str | None, doc("The id of the rule that caused it, such as FF-6.")] = None
    is_technical: ClassVar[bool] = False
    """True for what only a verifier needs, such as shares and proofs. A story leaves it out."""

    def describe(self, setup: Setup[Any]) -> str:
        """What happened, as a sentence."""
        raise NotImplementedError

    def audience(self) -> Audience:
        """Who may know that it happened."""
        raise NotImplementedError

    def as_luck(self, setup: Setup[Any]) -> Luck | None:
        """The roll or spin that this effect tells of, if a report should count it."""
        return None


class Table(Value, frozen=True, kw_only=True, tag_field="type"):
    """What one viewer may see of the game."""

    summary: Annotated[str, doc("One sentence on where the game stands.")]
