"""The faults. Each strikes while the crowd plays, and starts again whatever it stopped."""

from tests.faults.kinds import clients, matches, postgres, processes, redis
from tests.faults.kinds.registry import FAULTS

__all__ = ["FAULTS", "clients", "matches", "postgres", "processes", "redis"]
