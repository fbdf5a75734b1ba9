"""The connection to Redis, its keys and its pub/sub channels."""
