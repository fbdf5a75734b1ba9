"""Decks from the spreadsheets and lists that people keep them in."""
