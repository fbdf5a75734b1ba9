"""The index: what grows with history, as tables in the database that derive from the log.

Each module turns changes into rows, and reads them. All are synchronous, and run on a thread.
"""
