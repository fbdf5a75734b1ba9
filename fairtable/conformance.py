"""The checks that every game must pass. They need no test framework: a failure is an exception."""

from domain.testing.conformance.failure import Nonconformity
from domain.testing.conformance.playthroughs import check_playthroughs, record_playthroughs
from domain.testing.conformance.suite import check_game
from domain.testing.conformance.twins import Happening

__all__ = ["Happening", "Nonconformity", "check_game", "check_playthroughs", "record_playthroughs"]
