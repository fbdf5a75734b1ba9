"""The proxy and the certificates that the package takes from its environment."""

import asyncio
import os
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from fairtable_client import ApiError, Client

from tests.clients.both.line import Line

pytestmark = pytest.mark.anyio

SOCKS = "socks5://ada:sesame@127.0.0.1:1080"


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("SSL_CERT_"):
            monkeypatch.delenv(name)


def test_a_socks_proxy_is_refused_by_name_without_its_password(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", SOCKS)
    with pytest.raises(ValueError, match="ALL_PROXY names a socks5 proxy") as caught:
        Client("https://127.0.0.1")
    assert "sesame" not in str(caught.value)


async def test_a_socks_proxy_that_is_not_for_this_server_is_passed_over(api, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", SOCKS)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    async with Client(api.url) as ada:
        await ada.sign_in_as_guest("Ada")
        assert await anext(ada.my_turns()) == []


def self_signed(file):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=School")
    address = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    day = timedelta(days=1)
    unsigned = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = unsigned.add_extension(address, critical=False).sign(key, hashes.SHA256())
    pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    private = key.private_bytes(pem, form, serialization.NoEncryption())
    file.write_bytes(certificate.public_bytes(pem) + private)
    return file


@pytest.mark.parametrize("trusted_by", ["SSL_CERT_FILE", "the system", "certifi", None])
async def test_requests_and_streams_trust_the_same_certificates(
    api, tmp_path, monkeypatch, trusted_by
):
    file = self_signed(tmp_path / "school.pem")
    if trusted_by == "SSL_CERT_FILE":
        monkeypatch.setenv("SSL_CERT_FILE", str(file))
    elif trusted_by == "certifi":
        monkeypatch.setattr("certifi.where", lambda: str(file))
    elif trusted_by == "the system":
        monkeypatch.setattr(
            ssl.SSLContext, "load_default_certs", lambda own, *_: own.load_verify_locations(file)
        )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(file)
    listener = await asyncio.start_server(Line(api).relay, "127.0.0.1", 0, ssl=tls)
    url, worked = f"https://127.0.0.1:{listener.sockets[0].getsockname()[1]}", 0
    async with Client(url, token=api.guest().token, retry_seconds=0) as ada:
        for attempt in (ada.me(), anext(ada.my_turns())):
            with suppress(ApiError):
                await attempt
                worked += 1
    listener.close()
    assert worked == (2 if trusted_by else 0)
