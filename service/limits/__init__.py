"""How much a client may ask for: sizes, costs and rates."""
