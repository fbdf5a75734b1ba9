"""Keeps an upgrade from shutting out the guests of a server that also has an OIDC issuer."""

from collections.abc import Sequence

from domain.values.errors import Code, Refusal
from service.settings.sign_in import SignIn
from service.store.database import Database
from service.store.schema.migrating import shuts_out_a_release
from service.store.schema.migrations import Migration

_SIGN_IN_KEYS = 4
# Formats 1 and 2 don't say who is a guest. An OIDC user is registered at her token's `iat`, which
# is a whole second, and everyone else at the clock's time, which has a fraction.
_AT_A_FRACTION = '%"at":"____-__-__T__:__:__.%'
_TEXT = {"postgres": "convert_from(state, 'UTF8')", "sqlite": "CAST(state AS text)"}
_OLD_SCHEMA = {"postgres": "public", "sqlite": "main"}


def require_choice_on_guests(
    database: Database, pending: Sequence[Migration], sign_in: SignIn
) -> None:
    """Refuses to upgrade a store with guests if the default would now turn them away."""
    is_by_default = sign_in.guests is None and not sign_in.takes_guests
    if is_by_default and shuts_out_a_release(pending) and _has_guests(database, pending):
        raise Refusal(
            Code.BAD_INPUT,
            "This store has guests, and guests are now off beside an OIDC issuer. Set "
            "FAIRTABLE_GUESTS=on to let them play on, or FAIRTABLE_GUESTS=off to turn them away.",
        )


def _has_guests(database: Database, pending: Sequence[Migration]) -> bool:
    schema = _OLD_SCHEMA[database.dialect]
    select = f"""SELECT 1 FROM {schema}.stored_events
        WHERE topic = 'player.registered' AND {_TEXT[database.dialect]} LIKE ?"""
    if all(migration.number != _SIGN_IN_KEYS for migration in pending):
        select += f""" AND NOT EXISTS (SELECT 1 FROM {schema}.sign_in_keys
            WHERE kind = 'external id' AND player_id = substr(originator_id, 8))"""
    with database.transaction(writes=False) as execute:
        return bool(execute(f"{select} LIMIT 1", [_AT_A_FRACTION]))
