"""The database's tables, as numbered migrations, and the code that applies them."""
