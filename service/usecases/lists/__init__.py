"""What spans many matches: the lobby, a player's matches, leaderboards and notices."""
