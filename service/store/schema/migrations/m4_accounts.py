"""What an erasure must be able to delete, and so can't be in the log. Both databases take it."""

ACCOUNTS = (
    """CREATE TABLE sign_in_keys (
        digest text PRIMARY KEY,
        player_id text NOT NULL,
        kind text NOT NULL,
        readable text NOT NULL,
        UNIQUE (player_id, kind)
    )""",
    """CREATE TABLE blocks (
        blocker text NOT NULL,
        blocked text NOT NULL,
        number bigint NOT NULL,
        PRIMARY KEY (blocker, blocked)
    )""",
    "CREATE INDEX blocks_by_blocked ON blocks (blocked)",
)
