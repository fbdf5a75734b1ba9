"""The table of the matches whose rules hung."""

SET_ASIDE_TABLE = (
    """CREATE TABLE matches_set_aside (
        match_id text PRIMARY KEY, game text NOT NULL, method text NOT NULL,
        interruptions integer NOT NULL
    )""",
)
