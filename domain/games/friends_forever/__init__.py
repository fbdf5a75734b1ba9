"""Friends Forever: princesses collect gems along one track. See docs/games.md."""

from domain.games.friends_forever.game import FriendsForever

GAME = FriendsForever()
