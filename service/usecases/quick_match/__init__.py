"""Quick match: a player's seeks, and seating the seekers whom the worker has paired."""
