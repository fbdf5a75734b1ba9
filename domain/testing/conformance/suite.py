"""All the checks of one game."""

from collections.abc import Mapping

from domain.editions.content import standard_edition
from domain.game.interface import AnyGame
from domain.game.vocabulary import Edition
from domain.testing.conformance.declarations import check_declarations
from domain.testing.conformance.failure import at
from domain.testing.conformance.options import accepted, extremes
from domain.testing.conformance.play import check_play
from domain.testing.conformance.secrecy import check_secrecy
from domain.testing.conformance.twins import MayLearn, everything_so_far


def check_game(
    game: AnyGame,
    *,
    may_learn: MayLearn = everything_so_far,
    seats: int | None = None,
    edition: Edition | None = None,
    matches: int = 5,
    options: Mapping[str, object] | None = None,
) -> None:
    """Raises `Nonconformity` at the first breach of the contract of `Game`. Runs are repeatable.

    `may_learn(seat, history)` states the game's secrets: it returns all that a seat, or a
    spectator for None, is entitled to learn from the last `Happening` of `history`. Leave it out
    if only the future is secret. By default every seat count is checked, with the standard
    edition. At each, `matches` random matches test the rules, and as many more get twins.

    Those matches have the `options`, given as in the API. Without any they have the defaults, and
    one more match tests the rules at each end of each option's range.
    """
    with at(game.id):
        edition = edition or standard_edition(game)
        check_declarations(game, edition)
    for count in range(game.min_seats, game.max_seats + 1) if seats is None else [seats]:
        with at(f"{game.id}, {count} seats"):
            chosen = accepted(game, edition, count, options)
            for seed in range(matches):
                with at(f"seed {seed}"):
                    check_play(game, edition, count, seed, chosen)
            check_secrecy(game, edition, count, range(matches), may_learn, chosen)
            for extreme in extremes(game, edition, count) if options is None else ():
                with at(f"options {extreme}: seed 0"):
                    check_play(game, edition, count, 0, extreme)
