"""The log with its triggers, and the tables of personal text and of uptime."""

_PERSONAL_TEXTS = (
    """CREATE TABLE personal_texts (
        digest text PRIMARY KEY, owner text NOT NULL, salt text NOT NULL, words text NOT NULL
    )""",
    "CREATE INDEX personal_texts_by_owner ON personal_texts (owner)",
)

# Times are milliseconds since 1970. The gaps between the rows of `uptime` are the outages.
_UPTIME = (
    "CREATE TABLE api_heartbeat (only_row integer PRIMARY KEY, at_ms bigint NOT NULL)",
    """CREATE TABLE uptime (
        number integer PRIMARY KEY, since_ms bigint NOT NULL, until_ms bigint NOT NULL
    )""",
)

# `stored_events` has the columns that eventsourcing's recorders expect.
_LOG_IN_POSTGRES = (
    """CREATE TABLE stored_events (
        originator_id text COLLATE "C" NOT NULL,
        originator_version bigint NOT NULL,
        topic text NOT NULL,
        state bytea NOT NULL,
        notification_id bigserial UNIQUE,
        PRIMARY KEY (originator_id, originator_version)
    )""",
    """CREATE FUNCTION refuse_rewriting() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        RAISE restrict_violation USING MESSAGE = 'the log is append-only';
    END $$""",
    """CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON stored_events
        FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewriting()""",
    # Held from before any id is drawn until the commit, so a tailing reader misses no event.
    """CREATE FUNCTION queue_to_append() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        PERFORM pg_advisory_xact_lock(7001, 1);
        RETURN NULL;
    END $$""",
    """CREATE TRIGGER one_writer BEFORE INSERT ON stored_events
        FOR EACH STATEMENT EXECUTE FUNCTION queue_to_append()""",
    """CREATE FUNCTION require_predecessor() RETURNS trigger LANGUAGE plpgsql AS $$
    DECLARE
        predecessor bytea;
    BEGIN
        SELECT state INTO predecessor FROM public.stored_events
        WHERE originator_id = NEW.originator_id AND originator_version = NEW.originator_version - 1;
        IF NOT FOUND OR NEW.topic = 'match.entry' AND
            convert_from(predecessor, 'UTF8')::json ->> 'hash'
            IS DISTINCT FROM convert_from(NEW.state, 'UTF8')::json ->> 'previous'
        THEN
            RAISE foreign_key_violation USING MESSAGE = 'the event does not follow its predecessor';
        END IF;
        RETURN NEW;
    END $$""",
    """CREATE TRIGGER chained BEFORE INSERT ON stored_events
        FOR EACH ROW WHEN (NEW.originator_version <> 1) EXECUTE FUNCTION require_predecessor()""",
)

_LOG_IN_SQLITE = (
    """CREATE TABLE stored_events (
        originator_id TEXT, originator_version INTEGER, topic TEXT, state BLOB,
        PRIMARY KEY (originator_id, originator_version)
    )""",
    """CREATE TRIGGER no_update BEFORE UPDATE ON stored_events
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END""",
    """CREATE TRIGGER no_delete BEFORE DELETE ON stored_events
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END""",
    # INSERT OR REPLACE deletes without firing the trigger above.
    """CREATE TRIGGER no_replace BEFORE INSERT ON stored_events
        WHEN EXISTS (
            SELECT 1 FROM stored_events
            WHERE originator_id = NEW.originator_id AND originator_version = NEW.originator_version
        )
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END""",
    """CREATE TRIGGER chained BEFORE INSERT ON stored_events
        WHEN NEW.originator_version <> 1 AND NOT EXISTS (
            SELECT 1 FROM stored_events
            WHERE originator_id = NEW.originator_id
            AND originator_version = NEW.originator_version - 1
            AND (NEW.topic <> 'match.entry' OR json_extract(CAST(state AS TEXT), '$.hash')
                = json_extract(CAST(NEW.state AS TEXT), '$.previous'))
        )
        BEGIN SELECT RAISE(ABORT, 'the event does not follow its predecessor'); END""",
)

FIRST_IN_POSTGRES = _LOG_IN_POSTGRES + _PERSONAL_TEXTS + _UPTIME
FIRST_IN_SQLITE = _LOG_IN_SQLITE + _PERSONAL_TEXTS + _UPTIME
