"""The games that are installed, at every rules version."""

from collections.abc import Iterable
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from domain.game.interface import AnyGame, Game
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason

ENTRY_POINT_GROUP = "fairtable.games"


class Catalogue:
    def __init__(self, games: Iterable[AnyGame]) -> None:
        self.every_version = tuple(sorted(games, key=lambda game: (game.id, game.rules_version)))
        self._by_version = {(game.id, game.rules_version): game for game in self.every_version}
        self._latest = {game.id: game for game in self.every_version}
        if len(self._by_version) < len(self.every_version):
            names = [f"{game.id} v{game.rules_version}" for game in self.every_version]
            twice = next(name for name in names if names.count(name) > 1)
            raise ValueError(f"Two installed games are both {twice}. Uninstall one.")
        ids_by_prefix: dict[str, str] = {}
        for game in self.every_version:
            if (other := ids_by_prefix.setdefault(game.prefix, game.id)) != game.id:
                raise ValueError(f"The games {other} and {game.id} have one prefix. Uninstall one.")

    @property
    def games(self) -> tuple[AnyGame, ...]:
        """Each game at its newest rules version."""
        return tuple(self._latest.values())

    def latest(self, game_id: str) -> AnyGame:
        if game_id not in self._latest:
            choices = ", ".join(self._latest)
            raise Refusal(
                Code.BAD_INPUT,
                f"There is no such game. Choose one of: {choices}.",
                reason=Reason.NO_SUCH_CHOICE,
                field="game",
            )
        return self._latest[game_id]

    def at_version(self, game_id: str, rules_version: int) -> AnyGame:
        game = self._by_version.get((game_id, rules_version))
        if game is None:
            raise Refusal(
                Code.NOT_FOUND,
                f"The game {game_id!r} at rules version {rules_version} is not installed here.",
            )
        return game


@cache
def installed_games() -> Catalogue:
    try:
        return Catalogue(map(_load, entry_points(group=ENTRY_POINT_GROUP)))
    except ValueError as error:
        raise Refusal(Code.INTERNAL, str(error)) from error


def is_built_in(game: AnyGame) -> bool:
    return type(game).__module__.startswith("domain.games.")


def _load(point: EntryPoint) -> AnyGame:
    try:
        game = point.load()
    except Exception as error:
        raise ValueError(
            f"The game {point.name} ({point.value}) can't be loaded: {error!r}"
        ) from error
    if not isinstance(game, Game):
        raise ValueError(f"The game {point.name} must name a `Game` instance, not {point.value}.")
    return game
