"""Gives the service's Postgres roles the use of the tables that a migration adds."""

from collections.abc import Iterator
from contextlib import contextmanager

from service.store.database import Execute

_RELATIONS = """SELECT quote_ident(relname), relkind = 'S' FROM pg_class
    WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p', 'S')"""
_ROLES_THAT_APPEND = """SELECT DISTINCT
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
    FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
    WHERE pg_class.oid = 'public.stored_events'::regclass AND privilege_type = 'INSERT'"""


@contextmanager
def granting_new_tables(execute: Execute) -> Iterator[None]:
    """What the block creates is granted to every role that may insert into `stored_events`."""
    before = set(execute(_RELATIONS))
    yield
    roles = ", ".join(role for (role,) in execute(_ROLES_THAT_APPEND))
    for name, is_sequence in set(execute(_RELATIONS)) - before if roles else ():
        rights = "USAGE ON SEQUENCE" if is_sequence else "SELECT, INSERT, UPDATE, DELETE ON"
        execute(f"GRANT {rights} public.{name} TO {roles}")
