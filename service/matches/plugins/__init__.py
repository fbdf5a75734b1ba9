"""Keeps a plug-in game's faults away from the log and from other matches."""
