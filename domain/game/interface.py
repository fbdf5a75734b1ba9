"""What a game supplies: pure functions over its own edition, state, moves and effects."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from importlib.resources.abc import Traversable
from random import Random
from typing import Any, Generic, Protocol, TypeVar

from domain.game.audience import Audience, Viewer
from domain.game.vocabulary import Character, EditionT, Effect, Move, Options, Setup, Table, TextUse
from domain.values import Value
from domain.values.personal_text import PersonalText

StateT = TypeVar("StateT", bound=Value)
T = TypeVar("T")


class Objection(Value, frozen=True):
    """Why a move is refused. It may tell the seat only what the seat already knows."""

    rule: str
    reason: str


class Fault(Value, frozen=True):
    """Something wrong in an edition or an option, and its place: `spaces[3].next` or `line 12`."""

    place: str
    problem: str


class FaultyEdition(Exception):
    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = tuple(faults)
        super().__init__("; ".join(f"{fault.place}: {fault.problem}" for fault in self.faults))


class Chance(Protocol):
    def pick(self, options: Sequence[T], *, optional: bool = False) -> T:
        """One of `options`, each as likely as the others."""


class Game(ABC, Generic[EditionT, StateT]):
    """The rules of one game at one rules version. Register an instance under `fairtable.games`."""

    id: str
    name: str
    prefix: str
    """Starts the name of each of the game's types in the API."""
    rules_version: int = 1
    """Raise it when a move would be decided differently, and keep the old version registered."""
    rule_ids: tuple[str, ...]
    min_seats: int
    max_seats: int
    characters: tuple[Character, ...] = ()
    """Empty, or at least `max_seats` characters."""
    edition_type: type[EditionT]
    standard_edition_file: Traversable
    state_type: type[StateT]
    """A `Value` that survives a round trip through JSON. No client ever sees it."""
    table_type: type[Table]
    table_is_public: bool = False
    """Whether every viewer sees a spectator's table. The server then builds it once for all."""
    move_types: tuple[type[Move], ...]
    effect_types: tuple[type[Effect], ...]
    options_type: type[Options] | None = None
    """What the host may choose. The rules read the choice from `setup.options`."""
    open_words: Collection[str] = ()
    """The words that an open move may hold, beside whole numbers of up to nine digits."""
    drawing_folder: Traversable | None = None
    """Holds the `index.js` that draws the game on the web page. Without it, the view is plain."""

    @abstractmethod
    def initial_state(self, setup: Setup[EditionT]) -> StateT:
        """The state before the first effect. It must not depend on chance."""

    @abstractmethod
    def begin(self, turn: "Turn[EditionT, StateT]") -> None:
        """Emits the effects of setting up, until some seat has a choice."""

    @abstractmethod
    def awaited(self, state: StateT) -> Sequence[int]:
        """The seats that may move now, which everyone may know. Empty once the game is over."""

    @abstractmethod
    def legal_moves(self, setup: Setup[EditionT], state: StateT, seat: int) -> Sequence[Move]:
        """The moves that an awaited `seat` may make. There must be from 1 to 1,000."""

    @abstractmethod
    def objection(
        self, setup: Setup[EditionT], state: StateT, seat: int, notation: str
    ) -> Objection:
        """Why `seat` may not play `notation`.

        That may be any text, and the seat may not be awaited.
        """

    @abstractmethod
    def play(self, turn: "Turn[EditionT, StateT]", seat: int, move: Move) -> None:
        """Emits the effects of a legal move, until some seat has a choice or the game is over."""

    @abstractmethod
    def apply(self, setup: Setup[EditionT], state: StateT, effect: Effect) -> StateT:
        """The state after one of the game's effects.

        It only records the effect, and applies no rule.
        """

    @abstractmethod
    def table(self, setup: Setup[EditionT], state: StateT, viewer: Viewer) -> Table:
        """What `viewer` may see.

        Build it field by field, and never by blanking a copy of the state.
        """

    @abstractmethod
    def scores(self, setup: Setup[EditionT], state: StateT) -> Sequence[int]:
        """Each seat's score so far, as everyone may know it."""

    def places(
        self, setup: Setup[EditionT], state: StateT, seats: Sequence[int]
    ) -> Mapping[int, int]:
        """The final place of each of `seats`, which are those of the sides that stayed.

        A place is 1 plus the number of distinct better results. Partners must share one. If nobody
        wins, as when a co-operative game is lost, give `{}`.
        """
        scores = self.scores(setup, state)
        results = {scores[seat] for seat in seats}
        return {seat: 1 + sum(other > scores[seat] for other in results) for seat in seats}

    def open_move_prompt(self, setup: Setup[EditionT], state: StateT, seat: int) -> str | None:
        """What an awaited `seat` may type beyond its legal moves, in words. None if nothing."""
        return None

    def open_move(
        self, setup: Setup[EditionT], state: StateT, seat: int, words: Sequence[str]
    ) -> Move | None:
        """The legal move that these words spell, or None. It is called only after a prompt.

        Each word is a whole number or one of `open_words`, and there is at least one.
        """
        return None

    def optional_moves(self, setup: Setup[EditionT], state: StateT, seat: int) -> Sequence[Move]:
        """What `seat` may play while it is not awaited, such as offering a draw.

        Such a move takes no words, draws nothing, and changes neither `awaited` nor `decision`. It
        may add legal moves for others, but must not change those that they already have.
        """
        return ()

    def teams_for(self, seats: int, options: Any) -> Sequence[Sequence[int]]:
        """The seats of each team, such as `[(0, 2), (1, 3)]`. A seat in none plays alone."""
        return ()

    def option_faults(self, edition: EditionT, seats: int, options: Any) -> Iterable[Fault]:
        """Why options that are each within their range don't fit this edition, these seats or
        each other. A fault's place is the option's name in JSON.
        """
        return ()

    def decision(self, state: StateT) -> Hashable:
        """A public value that identifies the decision that the awaited seats face.

        In a simultaneous phase, it must change when one seat's move puts a new question to the
        others.
        """
        return None

    def private_texts(self, state: StateT) -> Mapping[PersonalText, Audience]:
        """Texts that stay with some seats, and referees, even after the match is over."""
        return {}

    def bot_move(
        self, setup: Setup[EditionT], seat: int, table: Table, moves: Sequence[Move], rng: Random
    ) -> Move:
        """What a bot plays, from its seat's view alone."""
        return random_move(moves, rng)

    def edition_faults(self, edition: EditionT) -> Iterable[Fault]:
        """Every fault that would break a game, in an edition that already has the right types."""
        return ()

    def edition_summary(self, edition: EditionT) -> Iterable[str]:
        """Lines that tell the operator what was read from the file."""
        return ()

    def import_edition(self, file_name: str, content: bytes) -> EditionT | None:
        """Reads a format of the game's own, or raises `FaultyEdition`. None for other files."""
        return None

    def import_remarks(self, file_name: str, content: bytes) -> Sequence[str]:
        """What `import_edition` had to assume about a file that it read, for the operator."""
        return ()


def random_move(moves: Sequence[Move], rng: Random) -> Move:
    """A random move. One that needs words is chosen only if there is no other."""
    return rng.choice([move for move in moves if move.text_use != TextUse.REQUIRED] or moves)


AnyGame = Game[Any, Any]


class Turn(Generic[EditionT, StateT]):
    """Collects the effects of one move, or of setting up. `state` is updated after each effect."""

    def __init__(
        self,
        game: Game[EditionT, StateT],
        setup: Setup[EditionT],
        state: StateT,
        chance: Chance,
        *,
        text: PersonalText | None = None,
        named_first_seat: int | None = None,
    ) -> None:
        self.setup = setup
        self.edition = setup.edition
        self.state = state
        self.text = text
        self.effects: list[Effect] = []
        self._game = game
        self._chance = chance
        self._named_first_seat = named_first_seat

    def emit(self, effect: Effect) -> None:
        self.state = self._game.apply(self.setup, self.state, effect)
        self.effects.append(effect)

    def pick(self, options: Sequence[T], *, optional: bool = False) -> T:
        """A provably fair draw.

        Mark one that a player can skip as `optional`, so that it changes no later draw.
        """
        return self._chance.pick(options, optional=optional)

    def first_seat(self) -> int:
        """The seat that the host named, else a drawn one."""
        if self._named_first_seat is not None:
            return self._named_first_seat
        return self.pick(self.setup.seats)
