"""A small OIDC issuer on this machine."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

AUDIENCE = "fairtable-api"

_MAKERS = {
    "RS256": lambda: rsa.generate_private_key(65537, 2048),
    "ES256": lambda: ec.generate_private_key(ec.SECP256R1()),
    "EdDSA": ed25519.Ed25519PrivateKey.generate,
}


class Issuer:
    def __init__(self, clock):
        self.clock = clock
        self.keys = {}
        self.published = set()
        self.requests = []
        self.answer = None
        """Set a status and a body to make it misbehave."""
        self.add_key("first")
        issuer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                issuer.requests.append(self.path)
                status, body = issuer.answer or (200, json.dumps(issuer._documents()[self.path]))
                self.send_response(status)
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def add_key(self, kid, algorithm="ES256", publish=True):
        self.keys[kid] = algorithm, _MAKERS[algorithm]()
        if publish:
            self.published.add(kid)

    def claims(self, **claims):
        """A claim that is None is left out."""
        now = int(self.clock().timestamp())
        usual = {
            "iss": self.url,
            "aud": AUDIENCE,
            "sub": "ada-at-home",
            "iat": now,
            "exp": now + 3600,
        }
        return {name: value for name, value in (usual | claims).items() if value is not None}

    def token(self, kid="first", headers=None, **claims):
        algorithm, key = self.keys[kid]
        return jwt.encode(self.claims(**claims), key, algorithm, headers or {"kid": kid})

    def _documents(self):
        keys = [
            jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), as_dict=True)
            | {"kid": kid}
            for kid, (algorithm, key) in self.keys.items()
            if kid in self.published
        ]
        return {
            "/.well-known/openid-configuration": {
                "issuer": self.url,
                "jwks_uri": f"{self.url}keys",
            },
            "/keys": {"keys": keys},
        }
