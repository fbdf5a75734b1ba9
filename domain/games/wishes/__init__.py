"""300 Wishes: guess which wishes your friends will love. The rules are in docs/games.md."""

from domain.games.wishes.game import Wishes

GAME = Wishes()
