"""The formulas of docs/record.md, the signer, and every check of a record that needs no game.

The server and the Python client both ship this package. It is private to them, and does no I/O.
"""
