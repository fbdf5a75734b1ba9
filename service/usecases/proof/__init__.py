"""Showing what happened in a match, from the log itself."""
