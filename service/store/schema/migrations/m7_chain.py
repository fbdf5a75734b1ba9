"""The statement of the migration that spares the chain's trigger from parsing JSON."""

# Compares an entry's `previous` with its predecessor's `hash` as bytes. Both come before the body,
# so the first match of each name is the right one. Only if they differ is the JSON parsed, since it
# may just be laid out otherwise.
QUICK_CHAIN_IN_POSTGRES = (
    """CREATE OR REPLACE FUNCTION require_predecessor() RETURNS trigger LANGUAGE plpgsql AS $$
    DECLARE
        predecessor bytea;
    BEGIN
        SELECT state INTO predecessor FROM public.stored_events
        WHERE originator_id = NEW.originator_id AND originator_version = NEW.originator_version - 1;
        IF substr(predecessor, nullif(position('"hash":"' IN predecessor), 0) + 8, 65)
            = substr(NEW.state, nullif(position('"previous":"' IN NEW.state), 0) + 12, 65)
        THEN
            RETURN NEW;
        END IF;
        IF NOT FOUND OR NEW.topic = 'match.entry' AND
            convert_from(predecessor, 'UTF8')::json ->> 'hash'
            IS DISTINCT FROM convert_from(NEW.state, 'UTF8')::json ->> 'previous'
        THEN
            RAISE foreign_key_violation USING MESSAGE = 'the event does not follow its predecessor';
        END IF;
        RETURN NEW;
    END $$""",
)
