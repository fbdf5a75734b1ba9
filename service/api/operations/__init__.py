"""Root fields. The schema merges the `Query`, `Mutation` and `Subscription` of each module."""
