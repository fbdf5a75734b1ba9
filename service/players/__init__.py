"""Players: who is calling, their names and words, and the keys that sign for them."""
