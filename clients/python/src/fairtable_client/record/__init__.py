"""Checks a record with no server, and without any game's rules."""
