"""Pairs of matches that differ in one draw, move or text, and for how long each viewer can't tell.

What a viewer may know comes from the game's test, never from the game's own `audience` or `table`:
a leak in those would otherwise define itself away.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from msgspec import UNSET

from domain.game.interface import AnyGame
from domain.game.options import OptionsText
from domain.game.vocabulary import Edition, Effect, Move
from domain.match.aggregate import Step
from domain.match.commands import MoveCommand
from domain.match.effects import MatchEffect
from domain.testing.conformance.changes import (
    Change,
    Original,
    another_draw,
    exchanged_draws,
    favouring_the_ends,
    nearest_move,
    no_end_card,
    other_moves,
    other_words,
    with_move,
)
from domain.testing.conformance.script import Choice, Script, random_choice
from domain.testing.conformance.steering import DrawId, SteeredSeed, steered_match
from domain.testing.conformance.view import answer_to
from domain.testing.local_match import LocalMatch
from domain.values import Value
from domain.values.personal_text import PersonalText

# Few twins keep a secret for long, or leave a seat with the same cards by another route.
_TRIES_FOR_A_LASTING_SECRET = 12
_EXCHANGES = 8


class Happening(Value, frozen=True):
    """The whole truth of one entry. For the setting up, all but `effects` are None."""

    seat: int | None
    move: Move | None
    text: PersonalText | None
    effects: tuple[Effect, ...]
    """The game's own effects, whatever their audience."""


MayLearn = Callable[[int | None, Sequence[Happening]], object]
"""All that a seat, or a spectator for None, may learn from the last happening of a history."""


def everything_so_far(seat: int | None, history: Sequence[Happening]) -> object:
    """The `may_learn` of a game whose only secret is its future draws."""
    return history[-1]


class Twins(NamedTuple):
    """Two matches, and the last version at which each viewer must see them as the same."""

    change: str
    original: LocalMatch
    twin: LocalMatch
    choices: tuple[Sequence[Choice], Sequence[Choice]]
    fork: int
    """The first version at which they differ."""
    alike_until: Mapping[int | None, int]

    @property
    def secret_lasts(self) -> int:
        """For how many versions some viewer must be kept from a difference that exists."""
        return max(self.alike_until.values()) + 1 - self.fork

    @property
    def scripts(self) -> tuple[Script, Script]:
        """The steps of both matches. The twin's stop once every viewer may tell the two apart."""
        return _script(self.original, self.choices[0]), _script(self.twin, self.choices[1])


def twins_of(
    game: AnyGame,
    edition: Edition,
    seats: int,
    seed: int,
    may_learn: MayLearn,
    options: OptionsText = UNSET,
) -> Iterator[Twins]:
    """One random match, paired with each of several twins."""
    rng = Random(seed)
    steered = SteeredSeed(lambda _, outcomes: favouring_the_ends(len(outcomes), rng))
    local = steered_match(game, edition, seats, steered, options)
    choices = {}
    while local.match.outline.waits:
        choice = choices[local.match.version + 1] = random_choice(local.match, rng)
        choice.make(local)
    original = Original(local, dict(steered.picks), choices)

    def followed(changes: Iterable[Change | None]) -> list[Twins]:
        pairs = (_follow(game, original, change, may_learn) for change in changes if change)
        return [twins for twins in pairs if twins]

    draws = [change(original, rng) for change in (another_draw, exchanged_draws, no_end_card)]
    first = followed([*draws, *other_moves(original, rng), *other_words(original, rng)])
    yield from first
    if any(twins.secret_lasts for twins in first):
        yield from followed(exchanged_draws(original, rng) for _ in range(_EXCHANGES))
        tries = followed(another_draw(original, rng) for _ in range(_TRIES_FOR_A_LASTING_SECRET))
        yield from sorted(tries, key=lambda twins: twins.secret_lasts)[-2:]


def _follow(game: AnyGame, original: Original, change: Change, may_learn: MayLearn) -> Twins | None:
    """Plays the original again with the change, while some viewer may not tell them apart."""

    def steer(draw: DrawId, options: Sequence[Any]) -> int:
        pick = original.picks.get(draw)
        if pick is None:
            return 0
        outcome = change.outcomes.get(draw, pick.outcome)
        return options.index(outcome) if outcome in options else pick.position % len(options)

    setup, chosen = original.local.match.setup, original.local.match.outline.options
    twin = steered_match(game, setup.edition, len(setup.seats), SteeredSeed(steer), chosen)
    unaware: list[int | None] = [*setup.seats, None]
    alike_until = dict.fromkeys(unaware, twin.match.version - 1)
    history: list[Happening] = []
    twin_history: list[Happening] = []
    choices: list[Choice] = []
    fork = None
    while True:
        version = twin.match.version
        step = original.local.steps[version - 1]
        history.append(_happening(step))
        twin_history.append(_happening(twin.steps[-1]))
        if fork is None and history[-1] != twin_history[-1]:
            fork = version
        if step.match.outline.is_over or twin.match.outline.is_over:
            break
        if fork is not None:
            unaware = [s for s in unaware if may_learn(s, history) == may_learn(s, twin_history)]
        alike_until.update(dict.fromkeys(unaware, version))
        choice = change.choices.get(version + 1) or _repeated(original, twin)
        if not unaware or choice is None:
            break
        choices.append(choice)
        choice.make(twin)
    if fork is None:
        return None
    both = (list(original.choices.values()), choices)
    return Twins(change.description, original.local, twin, both, fork, alike_until)


def _repeated(original: Original, twin: LocalMatch) -> Choice | None:
    version = twin.match.version + 1
    choice = original.choices[version]
    legal = twin.match.legal_moves(choice.seat)
    if all(move.notation != choice.notation for move in original.offered(version)):
        # An open or an optional move has no nearest one, so the twin makes the same or stops.
        return None if _is_refused(twin, choice) else choice
    if not legal:
        return None
    return with_move(choice, nearest_move(choice.notation, original.offered(version), legal))


def _is_refused(local: LocalMatch, choice: Choice) -> bool:
    words = None if choice.text is None else PersonalText("0" * 64)
    return answer_to(local.match, local.seed, choice.seat, choice.notation, words) is not None


def _happening(step: Step) -> Happening:
    body = step.entry.body
    effects = tuple([effect for effect in body.effects if not isinstance(effect, MatchEffect)])
    if isinstance(body.command, MoveCommand):
        return Happening(body.seat, body.move, body.command.text, effects)
    return Happening(None, None, None, effects)


def _script(local: LocalMatch, choices: Sequence[Choice]) -> Script:
    draws = tuple(draw for step in local.steps for draw in step.entry.body.draws)
    outline = local.match.outline
    return Script(len(outline.seats), draws, tuple(choices), outline.options)
