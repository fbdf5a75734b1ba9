"""The operations and their types, declared once, and the transports that serve them."""
