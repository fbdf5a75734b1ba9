"""The tables of notices, and of the webhooks that deliver them."""

NOTICES = (
    """CREATE TABLE index_notices (
        position bigint, rank integer, kind text NOT NULL, notice text NOT NULL,
        PRIMARY KEY (position, rank)
    )""",
    "CREATE INDEX index_notices_by_kind ON index_notices (kind, position, rank)",
    """CREATE TABLE index_notified (
        player text, position bigint, rank integer, PRIMARY KEY (player, position, rank)
    )""",
    "CREATE INDEX index_notified_by_position ON index_notified (position)",
    # These two don't derive from the log, so a rebuild leaves them alone.
    """CREATE TABLE webhook_endpoints (
        name text PRIMARY KEY, position bigint NOT NULL, rank integer NOT NULL,
        holder text NOT NULL, renewals bigint NOT NULL
    )""",
    """CREATE TABLE webhook_outbox (
        endpoint text, position bigint, rank integer, notice_id text NOT NULL, lane text NOT NULL,
        body text NOT NULL, queued_ms bigint NOT NULL, attempts integer NOT NULL,
        problem text NOT NULL, due_ms bigint NOT NULL DEFAULT 0,
        set_aside integer NOT NULL DEFAULT 0,
        PRIMARY KEY (endpoint, position, rank)
    )""",
)
