"""A player's account: signing in, names, blocks, bans, her data and erasure."""
