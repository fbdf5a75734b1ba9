"""The REST API under `/v1`. It translates; the use cases decide."""
