import asyncio
import ipaddress
import ssl
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from domain.values.errors import Refusal
from service.settings import read_settings
from service.store.rows.webhook_rows import Delivery
from service.worker.webhooks.sending import Declined, sender_to
from tests.harness.receiver import new_secret

DELIVERY = Delivery("studio", 1, 0, "an-id", "a-match", "{}", 0)
TAKEN = b"HTTP/1.1 204 No Content\r\n\r\n"


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy", "ssl_cert_file"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


def exchange(reply=TAKEN, *, url="http://{}/hook".format, tls=None, endless=False, stays=False):
    """Sends one notice to a server that says `reply`. Gives the problem and the heads it got."""
    heads = []

    async def answer(reader, writer):
        try:
            heads.append((await reader.readuntil(b"\r\n\r\n{}")).decode())
            writer.write(reply)
            if stays:
                await reader.read()
            while endless:
                writer.write(b"x" * 4096)
                await writer.drain()
                await asyncio.sleep(0)
        except (OSError, asyncio.CancelledError):
            pass
        finally:
            writer.close()

    async def run():
        async with await asyncio.start_server(answer, "127.0.0.1", 0, ssl=tls) as server:
            address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
            async with sender_to(url(address), [b"k" * 24]) as sender:
                return await sender.send(DELIVERY)

    return asyncio.run(run()), heads


def self_signed(path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, day = x509.Name.from_rfc4514_string("CN=receiver"), timedelta(days=1)
    address = x509.IPAddress(ipaddress.ip_address("127.0.0.1"))
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([address]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + secret)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


def test_only_a_trusted_certificate_gets_a_notice(tmp_path, monkeypatch):
    secure = {"tls": self_signed(tmp_path / "own.pem"), "url": "https://{}/hook".format}
    assert exchange(**secure) == (Declined("ClientConnectorCertificateError"), [])
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "own.pem"))
    problem, heads = exchange(**secure)
    assert (problem, len(heads)) == (None, 1)


@pytest.mark.parametrize(
    ("variable", "exempt", "asked"),
    [
        ("HTTP_PROXY", "", "POST http://127.0.0.1:"),
        ("ALL_PROXY", "", "POST http://127.0.0.1:"),
        ("HTTPS_PROXY", "", "POST /hook "),
        ("HTTP_PROXY", "localhost, 127.0.0.1", "POST /hook "),
    ],
)
def test_the_environment_names_the_proxy(monkeypatch, variable, exempt, asked):
    def url(address):  # One server is both, since only a proxy is asked for a whole URL.
        monkeypatch.setenv(variable, address)
        monkeypatch.setenv("NO_PROXY", exempt)
        return f"http://{address}/hook"

    problem, (head,) = exchange(url=url)
    assert problem is None
    assert head.startswith(asked)


def test_a_name_and_password_in_the_url_are_sent_as_basic_authentication():
    _, (head,) = exchange(url="http://ada:sesame@{}/hook".format)
    assert "Authorization: Basic YWRhOnNlc2FtZQ==\r\n" in head


@pytest.mark.parametrize("path", ["/a%2Fb/%7Eme%40x?to=a%40b%2Fc&sum=1%2B1+2", "/a/../b"])
def test_a_url_is_sent_as_it_was_written(path):
    _, (head,) = exchange(url=lambda address: f"http://{address}{path}/é")
    assert head.startswith(f"POST {path}/%C3%A9 ")


@pytest.mark.parametrize("stays", [True, False])
def test_a_200_counts_although_its_body_stays_open_or_breaks_off(stays):
    assert exchange(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nQuince", stays=stays)[0] is None


@pytest.mark.parametrize(
    ("asked", "pause"),
    [
        *[("120", 120), ("9" * 400, 3600), ("soon", 0), ("-5", 0)],
        *[("Fri, 31 Dec 2100 23:59:59 GMT", 3600), ("Fri, 31 Dec 1999 23:59:59 GMT", 0)],
    ],
    ids=lambda value: str(value)[:20],
)
def test_retry_after_gives_seconds_or_a_date_and_at_most_an_hour(asked, pause):
    reply = f"HTTP/1.1 429 Slow\r\nRetry-After: {asked}\r\nContent-Length: 0\r\n\r\n"
    assert exchange(reply.encode())[0] == Declined("status 429", pause)


@pytest.mark.parametrize(
    "given",
    [
        {"WEBHOOKS": '[{"name": "a", "url": "https://example.com/a"}]'},
        {"OIDC_ISSUER": "https://example.com", "OIDC_AUDIENCE": "games"},
    ],
    ids=["webhooks", "oidc"],
)
def test_a_socks_proxy_is_refused_by_name_as_the_server_starts(monkeypatch, given):
    given = given | {"WEBHOOK_SECRETS": f"a={new_secret()}"}
    environment = {f"FAIRTABLE_{name}": value for name, value in given.items()}
    monkeypatch.setenv("ALL_PROXY", "socks5://ada:sesame@127.0.0.1:1080")
    with pytest.raises(Refusal, match="ALL_PROXY names a SOCKS5 proxy") as caught:
        read_settings(environment)
    assert "sesame" not in caught.value.message
    monkeypatch.setenv("NO_PROXY", "example.com")
    read_settings(environment)


def test_a_reply_without_end_is_cut_off_and_its_status_counts():
    assert exchange(b"HTTP/1.1 200 OK\r\n\r\n", endless=True)[0] is None


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (b"", "ServerDisconnectedError"),
        (b"Quince\r\n\r\n", "ClientResponseError"),
        (b"HTTP/1.1 410 Quince\r\n\r\n", "status 410"),
    ],
)
def test_a_bad_reply_is_a_problem_that_quotes_nothing(reply, problem):
    assert exchange(reply)[0] == Declined(problem)


def test_a_worker_without_webhooks_does_not_load_their_client():
    program = "import sys, service.worker.jobs; print('aiohttp' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
