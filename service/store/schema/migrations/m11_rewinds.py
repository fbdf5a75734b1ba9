"""The alarm of a rewound log, and the check that a standby holds what a restart has shown."""

_ALARM = """CREATE TABLE rewind_alarm (
    only_row integer PRIMARY KEY CHECK (only_row = 1),
    raised_ms bigint NOT NULL, found_ms bigint NOT NULL, cleared_ms bigint
)"""

# A commit that waits for a standby is hidden from readers, but only until Postgres restarts. The
# row names the start since which a standby has confirmed a commit, and so holds all earlier ones.
# It is unlogged, so a crash of a single backend, which leaves the start time alone, empties it.
_CONFIRMED_START = """CREATE UNLOGGED TABLE confirmed_start (
    only_row integer PRIMARY KEY CHECK (only_row = 1), started_at timestamptz NOT NULL
)"""
_IS_CONFIRMED = """CREATE FUNCTION is_confirmed() RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF current_setting('synchronous_standby_names') = '' OR pg_is_in_recovery() THEN
        RETURN true;
    END IF;
    IF NOT EXISTS (SELECT FROM main.confirmed_start WHERE started_at = pg_postmaster_start_time())
    THEN
        RAISE 'no standby has confirmed a commit since the restart' USING ERRCODE = '55FT0';
    END IF;
    RETURN true;
END $$"""

REWINDS_IN_POSTGRES = (_ALARM, _CONFIRMED_START, _IS_CONFIRMED)
REWINDS_IN_SQLITE = (_ALARM,)
