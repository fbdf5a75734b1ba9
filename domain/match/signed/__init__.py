"""Signed matches: players sign their moves, and give the shares from which the draws follow.

docs/record.md gives the reasons and the exact bytes.
"""
