"""The proxy and the certificates, which are chosen once for both HTTP and WebSockets."""

import os
import ssl
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx


def trusted_certificates() -> ssl.SSLContext:
    """Trusts `SSL_CERT_FILE` or `SSL_CERT_DIR`, or else the system's authorities and certifi's."""
    context = httpx.create_ssl_context()
    if not (os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR")):
        context.load_default_certs()
    return context


def proxy_for(url: str) -> str | None:
    """The HTTP proxy that the environment names for that address, if any."""
    address, proxies = urlsplit(url), getproxies()
    kind = address.scheme if address.scheme in proxies else "all"
    if kind not in proxies or proxy_bypass(address.netloc) or proxy_bypass(address.hostname or ""):
        return None
    proxy = proxies[kind] if "://" in proxies[kind] else f"http://{proxies[kind]}"
    scheme = proxy.partition("://")[0].lower()
    if scheme not in ("http", "https"):
        raise ValueError(
            f"{kind.upper()}_PROXY names a {scheme} proxy, and this client supports only HTTP "
            f"proxies. Name one in {address.scheme.upper()}_PROXY, or add {address.hostname} "
            "to NO_PROXY."
        )
    return proxy
