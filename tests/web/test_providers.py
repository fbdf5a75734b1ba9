"""Signing in with a real OIDC provider, and with the habits of the big hosted ones."""

import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from domain.values.errors import Refusal
from service.settings import read_settings
from tests.harness.sittings import NO_OUTAGES, Time, serve
from tests.stores import free_port
from tests.stores.node import node, npm_install
from tests.web.provider import CLIENT, Provider
from tests.web.visitor import PHONE

REAL_PROVIDER = Path(__file__).with_name("real_provider")
SIGN_IN = "Sign in with your account"
GRANT = "JSON.parse(localStorage['fairtable.grant'] ?? null)"
MY_NAME = """async () => {
  const { client } = await import('/static/api/client.js');
  return (await client.request('{ me { name } }')).me.name;
}"""
API = "fairtable-api"
NAMED = {"oidc_name_claim": "name"}


@contextmanager
def real_provider(issuer, page):
    npm_install(REAL_PROVIDER)
    command = [node(), REAL_PROVIDER / "provider.js", issuer, page, CLIENT, API]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert any("Listening" in line for line in process.stdout)
            yield
        finally:
            process.kill()


@pytest.fixture
def provider():
    with closing(Provider(Time())) as provider:
        yield provider


@pytest.fixture
def child(embedded, provider, visit):
    """Opens the page of a server that trusts the mock provider."""

    def child(**settings):
        usual = {"oidc_issuer": provider.url, "oidc_audience": CLIENT, "oidc_client_id": CLIENT}
        server = serve(embedded, provider.clock, **usual | NAMED | NO_OUTAGES | settings)
        visitor = visit(server, viewport=PHONE)
        visitor.page.clock.install()
        return visitor.open("account")

    return child


def sign_in(visitor, name="Ada"):
    visitor.press(SIGN_IN)
    visitor.sees(f"What shall we play, {name}?")


def sign_out(visitor):
    visitor.open("account").press("Sign out")
    visitor.sees("Who's there?")


def let_pass(minutes, visitor, provider):
    provider.clock.jump(60 * minutes)
    visitor.page.clock.fast_forward(60_000 * minutes)


@pytest.mark.parametrize("audience", [CLIENT, API], ids=["ID token", "access token"])
def test_a_real_provider_signs_in_refreshes_and_asks_the_next_child_who_she_is(
    embedded, visit, audience
):
    issuer = f"http://127.0.0.1:{free_port()}"
    server = embedded.serve(
        oidc_issuer=issuer, oidc_audience=audience, oidc_client_id=CLIENT, **NAMED
    )
    with real_provider(issuer, server.url):
        tablet = visit(server).open("account")
        for name in ("Ada", "Bea"):
            tablet.press(SIGN_IN)
            tablet.page.get_by_label("Account", exact=True).fill(name)
            tablet.press("Go on")
            tablet.sees(f"What shall we play, {name}?")
            first = tablet.page.evaluate(GRANT)
            due = f"localStorage['fairtable.grant'] = JSON.stringify({{ ...{GRANT}, renewAt: 0 }})"
            tablet.page.evaluate(due)
            assert tablet.page.evaluate(MY_NAME) == name
            assert tablet.page.evaluate(GRANT)["refreshToken"] not in (None, first["refreshToken"])
            sign_out(tablet)


def test_a_backdated_token_is_refreshed_in_time_and_a_busy_provider_signs_nobody_out(
    child, provider
):
    provider.more_claims = lambda: {"iat": int(provider.clock().timestamp()) - 300}
    ada = child()
    ada.excuse("status of (429|401)")
    sign_in(ada)
    let_pass(59, ada, provider)
    assert ada.page.evaluate(MY_NAME) == "Ada"
    assert provider.grants.count("refresh_token") == 1

    provider.refusal = 429, {"error": "too_many_requests"}
    let_pass(40, ada, provider)
    assert ada.page.evaluate(MY_NAME) == "Ada"
    assert "refused" in provider.grants
    let_pass(40, ada, provider)  # Her token has run out by now.
    ada.page.evaluate(f"void (window.asking = ({MY_NAME})())")
    ada.sees("Reconnecting…", within="header")
    provider.refusal = None
    assert ada.page.evaluate("asking") == "Ada"
    assert provider.grants.count("refresh_token") == 2


def test_an_access_token_is_asked_for_with_the_audience_and_an_opaque_one_is_named(child, provider):
    ada = child(oidc_audience=API)
    ada.press(SIGN_IN)
    ada.sees("the access token is no JWT", within="#notice")
    provider.knows_audiences = True
    sign_in(ada)


def test_a_provider_that_wants_a_client_secret_is_named_as_the_cause(child, provider):
    provider.refusal = 400, {"error": "invalid_request", "error_description": "No client_secret."}
    ada = child()
    ada.excuse("status of 400")
    ada.press(SIGN_IN)
    ada.sees("the provider wants a client secret", within="#notice")


def test_the_next_child_is_not_signed_in_as_the_last_by_a_provider_that_ignores_prompt(
    child, provider
):
    typed_at = int(provider.clock().timestamp())
    provider.more_claims = lambda: {"auth_time": typed_at}
    tablet = child()
    sign_in(tablet)
    sign_out(tablet)
    let_pass(10, tablet, provider)
    tablet.press(SIGN_IN)
    tablet.sees("still has the last player signed in", within="#notice")
    assert tablet.page.evaluate(GRANT) is None


def test_cognito_is_told_to_end_the_last_childs_session(child, provider):
    keys = f"{provider.url}keys"
    provider.url = provider.url.replace("127.0.0.1", "cognito-idp.localhost")
    tablet = child(oidc_jwks_url=keys)
    sign_in(tablet)
    sign_out(tablet)
    provider.user = {"sub": "bea", "name": "Bea"}
    sign_in(tablet.open("account"), "Bea")
    assert [path for path, _ in provider.authorizations] == ["/authorize", "/logout"]


def test_google_is_refused_as_the_pages_provider_when_the_server_starts():
    given = {"ISSUER": "https://accounts.google.com", "AUDIENCE": CLIENT, "CLIENT_ID": CLIENT}
    with pytest.raises(Refusal, match="Google, which wants a client secret"):
        read_settings({f"FAIRTABLE_OIDC_{name}": value for name, value in given.items()})
