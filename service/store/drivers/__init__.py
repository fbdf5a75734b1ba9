"""Postgres and SQLite behind the one interface of `database.py`."""
