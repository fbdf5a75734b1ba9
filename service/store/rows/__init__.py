"""The tables beside the log, whose rows change or can be deleted, and which no rebuild touches."""
