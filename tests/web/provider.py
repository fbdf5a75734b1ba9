"""An OIDC provider on this machine, which signs in whoever comes and insists on PKCE."""

import json
import secrets
from base64 import urlsafe_b64encode
from hashlib import sha256
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.harness.issuer import Issuer

CLIENT = "fairtable-page"


class Provider(Issuer):
    def __init__(self, clock):
        super().__init__(clock)
        self.user = {"sub": "ada", "name": "Ada"}
        self.forged = {}
        """What it sends back in place of the request's own `state` or `nonce`."""
        self.grants = []
        self.authorizations = []
        """The path and the parameters of each request to sign in."""
        self.more_claims = dict
        """Gives more claims for its next token."""
        self.refusal = None
        """Set a status and a body for its token endpoint to give."""
        self.knows_audiences = False
        self._codes, self._refresh_tokens = {}, set()
        provider = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                _, _, path, query, _ = urlsplit(self.path)
                if path in ("/authorize", "/logout"):
                    provider.authorizations.append((path, dict(parse_qsl(query))))
                    self.reply(302, {}, Location=provider._authorize(dict(parse_qsl(query))))
                else:
                    self.reply(200, provider._documents()[path])

            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"])).decode()
                if provider.refusal:
                    provider.grants.append("refused")
                    return self.reply(*provider.refusal)
                tokens = provider._tokens(dict(parse_qsl(body)))
                return self.reply(200 if tokens else 400, tokens or {"error": "invalid_grant"})

            def reply(self, status, body, **headers):
                self.send_response(status)
                for name, value in {"Access-Control-Allow-Origin": "*", **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

            def log_message(self, *_):
                pass

        self._server.RequestHandlerClass = Handler

    def close(self):
        self.stop()

    def _documents(self):
        documents = super()._documents()
        documents["/.well-known/openid-configuration"] |= {
            "authorization_endpoint": f"{self.url}authorize",
            "token_endpoint": f"{self.url}token",
        }
        return documents

    def _authorize(self, request):
        assert (request["client_id"], request["code_challenge_method"]) == (CLIENT, "S256")
        request |= self.forged
        self._codes[code := secrets.token_hex()] = request
        return f"{request['redirect_uri']}?{urlencode({'code': code, 'state': request['state']})}"

    def _tokens(self, grant):
        self.grants.append(grant["grant_type"])
        if grant["grant_type"] == "refresh_token":
            if grant["refresh_token"] not in self._refresh_tokens:
                return None
            self._refresh_tokens.remove(grant["refresh_token"])
            request = {}
        else:
            request = self._codes.pop(grant["code"])
            digest = sha256(grant["code_verifier"].encode()).digest()
            proof = (urlsafe_b64encode(digest).decode().rstrip("="), grant["redirect_uri"])
            if proof != (request["code_challenge"], request["redirect_uri"]):
                return None
        self._refresh_tokens.add(refresh_token := secrets.token_hex())
        claims = self.user | self.more_claims()
        audience = self.knows_audiences and request.get("audience")
        return {
            "id_token": self.token(aud=CLIENT, nonce=request.get("nonce"), **claims),
            "access_token": self.token(aud=audience, **claims) if audience else "opaque",
            "refresh_token": refresh_token,
        }
