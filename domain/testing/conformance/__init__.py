"""One suite that every game passes. `fairtable.conformance` is its public face."""
