"""What the page must know of the operator's settings, so that it offers only what works."""

from urllib.parse import urlsplit

import msgspec

from service.settings import Settings
from service.settings.sign_in import SignIn


def settings_module(settings: Settings) -> bytes:
    """The settings that the page needs, as a JavaScript module. Anyone can read it."""
    sign_in = settings.sign_in
    told = {
        "guests": sign_in.takes_guests,
        "renaming": sign_in.renaming,
        "playerMatches": settings.seating.player_matches,
        "ratedMatches": settings.seating.rated_matches,
        "maxPageSize": settings.limits.max_page_size,
        "oidc": _oidc(sign_in) if sign_in.oidc_client_id else None,
    }
    return b"export default %s;\n" % msgspec.json.encode(told)


def provider_origins(sign_in: SignIn) -> list[str]:
    """Where else the page connects: to read the issuer's discovery document, and to get tokens."""
    if not sign_in.oidc_client_id:
        return []
    urls = map(urlsplit, filter(None, (sign_in.oidc_issuer, sign_in.oidc_token_url)))
    return sorted({f"{url.scheme}://{url.netloc}" for url in urls})


def _oidc(sign_in: SignIn) -> dict[str, str | None]:
    # An ID token's audience is the client's id, so the server takes it only if that is listed.
    takes_id_tokens = sign_in.oidc_client_id in sign_in.oidc_audience
    return {
        "issuer": sign_in.oidc_issuer,
        "clientId": sign_in.oidc_client_id,
        "audience": sign_in.oidc_audience[0],
        "scope": sign_in.oidc_scope,
        "tokenUrl": sign_in.oidc_token_url,
        "bearer": "id_token" if takes_id_tokens else "access_token",
    }
