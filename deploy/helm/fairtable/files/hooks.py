"""The chart's two Jobs that call Kubernetes. It needs only Python's standard library.

Usage: ACCOUNT_FOLDER generate SECRET
       ACCOUNT_FOLDER scale DEPLOYMENT:FEWEST:MOST...
"""

import json
import os
import secrets
import ssl
import subprocess
import sys
import time
from http import HTTPStatus
from http.client import HTTPSConnection
from pathlib import Path
from typing import Any


class Kubernetes:
    def __init__(self, account: Path) -> None:
        self._account = account
        self._trust = ssl.create_default_context(cafile=account / "ca.crt")
        self._trust.verify_flags &= ~ssl.VERIFY_X509_STRICT  # Many clusters' CAs have no key id.

    def ask(self, method: str, group: str, path: str, body: object = None) -> Any:
        """The answer, or None if the object to create exists already."""
        host, port = (os.environ[f"KUBERNETES_SERVICE_{part}"] for part in ("HOST", "PORT"))
        namespace, token = ((self._account / name).read_text() for name in ("namespace", "token"))
        kind = "merge-patch+json" if method == "PATCH" else "json"
        headers = {"Authorization": f"Bearer {token}", "Content-Type": f"application/{kind}"}
        connection = HTTPSConnection(host, int(port), timeout=30, context=self._trust)
        url = f"/{group}/namespaces/{namespace}/{path}"
        connection.request(method, url, json.dumps(body) if body else None, headers)
        with connection.getresponse() as reply:
            if method == "POST" and reply.status == HTTPStatus.CONFLICT:
                return None
            if reply.status >= HTTPStatus.BAD_REQUEST:
                sys.exit(f"Kubernetes refused {method} {url}: {reply.read().decode()}")
            return json.load(reply)


def generate(kubernetes: Kubernetes, name: str) -> None:
    """Creates the trial's key and passwords. An existing Secret is never read or changed."""
    values = {
        "signing-key.pem": subprocess.check_output(["fairtable", "keygen"], text=True),
        "postgres-password": secrets.token_hex(16),
        "redis-password": secrets.token_hex(16),
    }
    secret = {"metadata": {"name": name}, "stringData": values}
    created = kubernetes.ask("POST", "api/v1", "secrets", secret)
    print(f"{'Generated' if created else 'Kept'} the Secret {name}.")


def scale(kubernetes: Kubernetes, *ranges: str) -> None:
    """Brings each Deployment into its range, and waits for the pods that this adds."""
    grown = {}
    for name, fewest, most in (each.split(":") for each in ranges):
        path = f"deployments/{name}"
        present = kubernetes.ask("GET", "apis/apps/v1", path)["spec"]["replicas"]
        wanted = min(max(present, int(fewest)), int(most))
        if wanted != present:
            print(f"Scaling {name} from {present} to {wanted}.")
            kubernetes.ask("PATCH", "apis/apps/v1", f"{path}/scale", {"spec": {"replicas": wanted}})
        if wanted > present:
            grown[path] = wanted
    for path, wanted in grown.items():
        print(f"Waiting for {wanted} ready pods of {path}.")
        while (
            kubernetes.ask("GET", "apis/apps/v1", path)["status"].get("readyReplicas", 0) < wanted
        ):
            time.sleep(1)


if __name__ == "__main__":
    folder, job, *arguments = sys.argv[1:]
    if job == "generate":
        generate(Kubernetes(Path(folder)), *arguments)
    else:
        scale(Kubernetes(Path(folder)), *arguments)
