"""The GraphQL API. It translates; the use cases decide."""
