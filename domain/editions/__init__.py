"""A game's boards and decks: their hashes, and reading them from an operator's files."""
