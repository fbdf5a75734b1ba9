"""The migration that moves the tables out of `public`, which shuts older releases out.

Their processes can then neither read the log nor write any table. The ledger of migrations stays in
`public`, where it tells them that they are too old. Otherwise they would start on an empty store.
"""

from service.store.schema.migrations.m3_commits import APPEND_EVENTS
from service.store.schema.migrations.m7_chain import QUICK_CHAIN_IN_POSTGRES

_SCHEMA = "fairtable_v3"
# Transactions of running processes begin with one of the first three, so deadlocks are rare.
_TABLES = """
    index_progress webhook_endpoints stored_events webhook_outbox personal_texts api_heartbeat
    uptime trial_commits sign_in_keys blocks matches_set_aside index_damage index_matches
    index_seats index_open_disputes index_players index_names index_voided index_results
    index_finishes index_ratings index_reratings index_seeks index_invitations index_corrections
    index_notices index_notified
"""
_FUNCTIONS = "refuse_rewriting queue_to_append require_predecessor append_events"

# Hosts such as Supabase grant every new table to roles that their own API lends to anyone. A role
# loses its rights if those on the log are just what the default privileges gave it.
_REVOKE_DEFAULTS = f"""DO $$ DECLARE role text; BEGIN
    FOR role IN SELECT DISTINCT grantee::regrole::text
        FROM pg_namespace, aclexplode(nspacl)
        WHERE nspname = '{_SCHEMA}' AND grantee NOT IN (0, nspowner)
    LOOP
        EXECUTE 'REVOKE ALL ON SCHEMA {_SCHEMA} FROM ' || role;
    END LOOP;
    FOR role IN
        WITH log AS (SELECT * FROM pg_class WHERE oid = '{_SCHEMA}.stored_events'::regclass),
        held AS (SELECT grantee, array_agg(DISTINCT privilege_type) AS rights
            FROM log, aclexplode(relacl) WHERE grantee NOT IN (0, relowner) GROUP BY grantee),
        given AS (SELECT grantee, array_agg(DISTINCT privilege_type) AS rights
            FROM log, pg_default_acl, aclexplode(defaclacl)
            WHERE defaclrole = relowner AND defaclobjtype = 'r'
            AND defaclnamespace IN (0, 'public'::regnamespace) GROUP BY grantee)
        SELECT grantee::regrole::text FROM held NATURAL JOIN given UNION SELECT 'PUBLIC'
    LOOP
        EXECUTE 'REVOKE ALL ON SCHEMA {_SCHEMA} FROM ' || role;
        EXECUTE 'REVOKE ALL ON ALL TABLES IN SCHEMA {_SCHEMA} FROM ' || role;
        EXECUTE 'REVOKE ALL ON ALL SEQUENCES IN SCHEMA {_SCHEMA} FROM ' || role;
        EXECUTE 'REVOKE ALL ON public.schema_migrations FROM ' || role;
    END LOOP;
END $$"""

# Each table keeps its other grants, which are of use only to a role that may enter the schema.
_GRANT_USAGE = f"""DO $$ DECLARE role text; BEGIN
    FOR role IN SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
        WHERE relnamespace = '{_SCHEMA}'::regnamespace AND relkind = 'r'
    LOOP
        EXECUTE 'GRANT USAGE ON SCHEMA {_SCHEMA} TO ' || role;
    END LOOP;
END $$"""


def _moved(function: str) -> str:
    """The definition of a function, which names the log, for the new schema."""
    _, _, name_and_body = function.partition("FUNCTION ")
    definition = f"CREATE OR REPLACE FUNCTION public.{name_and_body}"
    return definition.replace("public.", f"{_SCHEMA}.")


OWN_SCHEMA_IN_POSTGRES = (
    f"CREATE SCHEMA {_SCHEMA}",
    *(f"ALTER TABLE public.{table} SET SCHEMA {_SCHEMA}" for table in _TABLES.split()),
    *(f"ALTER FUNCTION public.{name} SET SCHEMA {_SCHEMA}" for name in _FUNCTIONS.split()),
    *map(_moved, (*QUICK_CHAIN_IN_POSTGRES, APPEND_EVENTS)),
    _REVOKE_DEFAULTS,
    _GRANT_USAGE,
)
