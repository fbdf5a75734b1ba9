"""Reading notices, and hearing of new ones."""
