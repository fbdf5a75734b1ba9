"""Disputes, and what referees and a support desk can see and rule."""
