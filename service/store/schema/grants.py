"""Gives the service's Postgres roles the use of the tables that migrations add."""

from collections.abc import Iterator
from contextlib import contextmanager

from service.store.database import SCHEMA, Execute

_RELATIONS = f"""SELECT oid, oid::regclass::text, relkind = 'S' FROM pg_class
    WHERE relnamespace::regnamespace::text IN ('public', '{SCHEMA}')
    AND relkind IN ('r', 'p', 'S')"""
_ROLES_THAT_APPEND = """SELECT DISTINCT
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
    FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
    WHERE pg_class.oid = 'main.stored_events'::regclass AND privilege_type = 'INSERT'"""


@contextmanager
def granting_new_tables(execute: Execute) -> Iterator[None]:
    """What the block creates is granted to every role that may insert into `stored_events`."""
    before = {oid for oid, *_ in execute(_RELATIONS)}
    yield
    roles = ", ".join(role for (role,) in execute(_ROLES_THAT_APPEND))
    for oid, name, is_sequence in execute(_RELATIONS):
        if roles and oid not in before:
            rights = "USAGE ON SEQUENCE" if is_sequence else "SELECT, INSERT, UPDATE, DELETE ON"
            execute(f"GRANT {rights} {name} TO {roles}")
