"""The ways in which players come to sit at a match, and are taken out of it."""
