"""The statements of the migration that bounds an append's wait, and lets a commit be tried out."""

_TRIAL_COMMITS = "CREATE TABLE trial_commits (only_row integer PRIMARY KEY, count bigint NOT NULL)"

# A function, since PgBouncer keeps no session settings and an append must stay one statement.
APPEND_EVENTS = """CREATE FUNCTION append_events(
        streams text[], versions bigint[], topics text[], states bytea[], lock_wait_ms integer
    ) RETURNS SETOF bigint LANGUAGE plpgsql AS $$
    BEGIN
        PERFORM set_config('lock_timeout', lock_wait_ms::text, true);
        PERFORM set_config('client_min_messages', 'warning', true);
        RETURN QUERY
        INSERT INTO public.stored_events (originator_id, originator_version, topic, state)
        SELECT * FROM unnest(streams, versions, topics, states)
        RETURNING notification_id;
    END $$"""

COMMITS_IN_POSTGRES = (
    _TRIAL_COMMITS,
    APPEND_EVENTS,
    "GRANT EXECUTE ON FUNCTION append_events TO PUBLIC",  # It runs with its caller's own rights.
)
COMMITS_IN_SQLITE = (_TRIAL_COMMITS,)
