"""What a report tells of one match, from its record. It holds no name and no written words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import dropwhile
from typing import NamedTuple

from domain.audit import Finding, Flaw
from domain.game.audience import WHOLE_TRUTH
from domain.game.catalogue import Catalogue
from domain.game.vocabulary import Effect, Luck
from domain.match import effects as fx
from domain.match.aggregate import Match
from domain.match.commands import Actor, Bank
from domain.match.outline import Seat
from domain.record import Record, Verification, verify_record
from domain.record.annexes import Ruling
from domain.record.scenes import Scene, game_of, scenes
from domain.values.signing import PublicKey

_NOTABLE = (
    fx.MatchStarted,
    fx.ClockRanOut,
    fx.ClocksExtended,
    fx.PlayerWentAway,
    fx.PlayerReturned,
    fx.PlayerResigned,
    fx.PlayerForfeited,
    fx.OpeningMissed,
    fx.MatchFinished,
    fx.MatchAbandoned,
)


class Beat(NamedTuple):
    """One entry from the start of play on, in the game's own sentences."""

    version: int
    at: datetime
    by: Actor
    seat: int | None
    move: str | None
    sentences: tuple[str, ...]
    notable: tuple[tuple[Effect, str], ...]
    """The effects that belong on a timeline, each with its sentence."""
    scores: tuple[int, ...]


@dataclass
class Story:
    game: str
    check: Verification
    findings: tuple[Finding, ...]
    voiding: Ruling | None
    """A voiding without a dispute."""
    seats: tuple[Seat, ...] = ()
    characters: tuple[str | None, ...] = ()
    clock_seconds: int | None = None
    bank: Bank | None = None
    beats: list[Beat] = field(default_factory=list)
    luck: list[Luck] = field(default_factory=list)

    @property
    def rulings(self) -> list[Ruling]:
        rulings = (self.voiding, *(dispute.ruling for dispute in self.check.disputes))
        return [ruling for ruling in rulings if ruling]

    def seats_with(self, kind: type[fx.ClockRanOut | fx.PlayerForfeited]) -> list[int]:
        """The seat of each effect of that kind."""
        effects = (effect for beat in self.beats for effect, _ in beat.notable)
        return [effect.seat for effect in effects if isinstance(effect, kind)]


def story_of(record: Record, catalogue: Catalogue, keys: Sequence[PublicKey] | None) -> Story:
    """Checks the record of a match that is over, and tells it as far as it can be read.

    Raises `Unreadable` if the record is sound, but its game is not installed.
    """
    check = verify_record(record, catalogue, pinned_keys=keys)
    story = Story(record.game_id, check, check.findings, record.voiding or None)
    told = 0
    try:
        game = game_of(record, catalogue)
        story.game = game.name
        for scene in scenes(record, game, WHOLE_TRUTH):
            _tell(story, scene)
            told = scene.seen.version
    except Exception:  # A forged effect can make a game's wording raise anything.
        unread = Flaw.ENTRY_UNREADABLE.at(told + 1, f"Entry {told + 1} can't be put into words.")
        story.findings = story.findings or (unread,)
    return story


def _tell(story: Story, scene: Scene) -> None:
    seen, match = scene
    setup, outline = match.setup, match.outline
    story.seats, story.clock_seconds = outline.seats, outline.opened.clock_seconds
    story.bank = outline.bank
    story.characters = tuple(one.name if one else None for one in setup.characters)
    if outline.started_version is None and not outline.is_over:
        return
    effects = seen.effects
    is_start = seen.version == outline.started_version
    if is_start:
        effects = tuple(dropwhile(lambda one: not isinstance(one, fx.MatchStarted), effects))
    told = [(effect, effect.describe(setup)) for effect in effects if _is_worth_telling(effect)]
    story.luck += filter(None, (effect.as_luck(setup) for effect in effects))
    story.beats.append(
        Beat(
            seen.version,
            seen.at,
            seen.by,
            None if is_start else seen.seat,
            seen.move.label(setup) if seen.move else None,
            tuple(sentence for _, sentence in told),
            tuple(pair for pair in told if isinstance(pair[0], _NOTABLE)),
            _scores(match),
        )
    )


def _is_worth_telling(effect: Effect) -> bool:
    return not effect.is_technical and not isinstance(effect, fx.SeatsAwaited)


def _scores(match: Match) -> tuple[int, ...]:
    return () if match.state is None else tuple(match.game.scores(match.setup, match.state))
