"""Two replicas with an OIDC issuer, and the operations on accounts as a client sends them."""

import secrets

from tests.harness import Client
from tests.harness.issuer import AUDIENCE
from tests.harness.wire import SCHEMA

PLAYER = "{ id name tag }"
CREDENTIALS = "{ token player { id } }"
LOBBY = "subscription { lobbyUpdates(first: 1) { pageInfo { hasNextPage } } }"


class Studio:
    def __init__(self, deployment, issuer):
        self.deployment, self.issuer, self.clock = deployment, issuer, issuer.clock
        self.one, self.other = self.serve(worker=True), self.serve()
        self.admin, self.service = self.one.with_role("admin"), self.one.with_role("service")

    def serve(self, worker=False, **settings):
        oidc = {"oidc_issuer": self.issuer.url, "oidc_audience": AUDIENCE}
        oidc |= {"guests": "on", "oidc_name_claim": "name", "oidc_roles_claim": "roles"}
        server = self.deployment.serve(worker=worker, wiring={"now": self.clock}, **oidc | settings)
        return server.in_step()

    def user(self, subject, server=None, **claims):
        """An OIDC user with a fresh token, which has not been used yet."""
        token = self.issuer.token(sub=subject, jti=secrets.token_hex(4), **claims)
        return Client(server or self.one, token)

    def everything_stored(self):
        """Every row of every table, as text."""
        sql = self.deployment.sql
        tables = sql("SELECT tablename FROM pg_tables WHERE schemaname ~ '^(public|fairtable)'")
        return repr([sql(f"SELECT * FROM {table}") for (table,) in tables])


def mutate(client, field, selection=PLAYER, **given):
    arguments = SCHEMA.mutation_type.fields[field].args
    declared = ", ".join(f"${name}: {arguments[name].type}" for name in given)
    passed = ", ".join(f"{name}: ${name}" for name in given)
    return client.ask(f"mutation({declared}) {{ {field}({passed}) {selection} }}", **given)[field]


def me(client):
    return client.ask(f"{{ me {PLAYER} }}")["me"]


def signed_in(client, field, **given):
    granted = mutate(client, field, CREDENTIALS, **given)
    return Client(client.server, granted["token"], granted["player"]["id"])


def renewed(guest):
    token = guest.ask("mutation { renewToken { token } }")["renewToken"]["token"]
    return Client(guest.server, token, guest.id)


def recover(server, secret):
    return signed_in(server.anonymous(), "recover", secret=secret)


def fresh_secret():
    return secrets.token_urlsafe(24)


def new_secret(guest, current=None):
    secret = fresh_secret()
    mutate(guest, "setRecoverySecret", secret=secret, current=current)
    return secret


def sign_out(client, everywhere=False):
    assert mutate(client, "signOut", "", everywhere=everywhere) is True
