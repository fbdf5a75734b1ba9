"""Who may sign in, and from where."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from ipaddress import IPv4Network, IPv6Network, ip_network
from urllib.parse import urlsplit

from service.settings.fields import PREFIX, count, items, setting, switch, url
from service.settings.proxies import proxy_mistakes

Network = IPv4Network | IPv6Network

_GOOGLE = "accounts.google.com"
_USUAL_PORTS = {"http": ":80", "https": ":443"}


def _networks(text: str) -> tuple[Network, ...]:
    try:
        return tuple(ip_network(item, strict=False) for item in items(text))
    except ValueError:
        raise ValueError("must list addresses or ranges, such as 10.0.0.0/8") from None


def _origin(text: str) -> str:
    """An origin, spelled as a browser would send it."""
    if text == "*":
        return text
    scheme, host, path, query, fragment = urlsplit(text.lower())
    if not (scheme and host) or path.strip("/") or query or fragment or "*" in host:
        raise ValueError("must be *, or list origins such as https://play.example.com")
    return f"{scheme}://{host.removesuffix(_USUAL_PORTS.get(scheme, ''))}"


def _origins(text: str) -> tuple[str, ...]:
    return tuple(map(_origin, items(text)))


def _audiences(text: str) -> tuple[str, ...]:
    """Splits a list of audiences. The whole text counts too, since one may contain a comma."""
    return tuple(dict.fromkeys(filter(None, map(str.strip, [text, *text.split(",")]))))


def _leak(text: str) -> tuple[str, datetime]:
    kid, _, time = text.partition("@")
    if not re.fullmatch(r"[A-Za-z0-9_-]{43}", kid):
        raise ValueError("must list `kid`s as /.well-known/jwks.json gives them")
    try:
        since = datetime.fromisoformat(time) if time else datetime.fromtimestamp(0, UTC)
    except ValueError:
        raise ValueError("must give a leak's time as in KID@2027-03-01T14:30Z") from None
    return kid, since if since.tzinfo else since.replace(tzinfo=UTC)


def _leaks(text: str) -> tuple[tuple[str, datetime], ...]:
    return tuple(map(_leak, items(text)))


@dataclass(frozen=True)
class SignIn:
    guests: bool | None = setting(
        None, switch, "Whether anyone may sign in with just a name. Unset: only without OIDC."
    )
    renaming: bool = setting(True, switch, "Whether players may rename themselves.")
    token_seconds: int = setting(30 * 24 * 3600, count, "How long a token of ours lasts.")
    revoked_keys: tuple[tuple[str, datetime], ...] = setting(
        (), _leaks, "Leaked signing keys, each as `KID@TIME`, with the earliest time of its leak."
    )
    oidc_issuer: str | None = setting(
        None, url("https", "http"), "Accept this OIDC issuer's tokens. Exactly as in their `iss`."
    )
    oidc_audience: tuple[str, ...] = setting(
        (), _audiences, "What those tokens must have in `aud`: any one of these, between commas."
    )
    oidc_jwks_url: str | None = setting(
        None, url("https", "http"), "The issuer's public keys. Unset: found by discovery."
    )
    oidc_roles_claim: str | None = setting(
        None, str, "The claim that lists roles. Dots reach into nested claims. Unset: no officials."
    )
    oidc_service_role: str | None = setting(
        None, str, "The value in that claim, or else in `roles`, that makes a service."
    )
    oidc_groups_claim: str | None = setting(
        None, str, "The claim that lists a referee's groups, or `*` for all. Unset: no limit."
    )
    oidc_name_claim: str | None = setting(
        None, str, "The claim with the name that other players see. Unset: no name is taken."
    )
    oidc_client_id: str | None = setting(
        None, str, "The page's public client at that issuer. Unset: the page has no OIDC sign-in."
    )
    oidc_scope: str = setting("openid profile", str, "The scopes that the page asks for.")
    oidc_token_url: str | None = setting(
        None, url("https", "http"), "The token endpoint, if it is not on the issuer's origin."
    )
    cors_origins: tuple[str, ...] = setting(
        (), _origins, "Origins whose pages may call the API, or `*` for any."
    )
    trusted_proxies: tuple[Network, ...] = setting(
        (), _networks, "Addresses or ranges whose `X-Forwarded-For` is believed."
    )

    @property
    def takes_guests(self) -> bool:
        return self.oidc_issuer is None if self.guests is None else self.guests

    def leaked_at(self, kid: str) -> datetime | None:
        """When a signing key leaked, if it is revoked."""
        return min((since for leaked, since in self.revoked_keys if leaked == kid), default=None)

    def is_sound(self, trust: Iterable[tuple[str, datetime]]) -> bool:
        """Whether each of these signing keys was still secret at the time beside it."""
        return all((since := self.leaked_at(kid)) is None or at < since for kid, at in trust)

    def mistakes(self) -> Iterator[str]:
        if self.oidc_issuer:
            yield from proxy_mistakes(self.oidc_jwks_url or self.oidc_issuer)
        if self.oidc_issuer and not self.oidc_audience:
            yield f"{PREFIX}OIDC_AUDIENCE is not set. Set it to the `aud` of tokens for Fairtable."
        if self.oidc_client_id and urlsplit(self.oidc_issuer or "").hostname == _GOOGLE:
            yield (
                f"{PREFIX}OIDC_CLIENT_ID can't work with Google, which wants a client secret that "
                "a page can't keep. Unset it, or use a provider that federates with Google."
            )
        others = (self.oidc_audience, self.oidc_jwks_url, self.oidc_client_id, self.oidc_token_url)
        if not self.oidc_issuer and any(others):
            yield f"{PREFIX}OIDC_ISSUER is not set. The other OIDC settings need it."
