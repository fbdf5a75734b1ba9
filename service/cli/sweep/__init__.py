"""The audit of a whole store, which may be in use meanwhile."""
