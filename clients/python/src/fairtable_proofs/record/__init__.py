"""Reads a record and checks it, with no server and without any game's rules."""
