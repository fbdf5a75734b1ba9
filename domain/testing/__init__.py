"""Playing games in memory, for tests, conformance checks and simulations."""
