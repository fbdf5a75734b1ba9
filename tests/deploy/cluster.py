"""A real kube-apiserver and etcd on loopback. It checks and stores objects, and runs no pod."""

import json
import secrets
import ssl
from contextlib import suppress

import httpx
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.deploy.chart import helm, run
from tests.stores import free_port
from tests.stores.process import LocalProcess
from tests.stores.programs import from_conda_forge
from tests.stores.server import Server


class Etcd(Server):
    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def _create(self):
        peer = f"http://127.0.0.1:{free_port()}"
        flags = {
            "data-dir": "data",
            "unsafe-no-fsync": "true",
            "listen-client-urls": self.url,
            "advertise-client-urls": self.url,
            "listen-peer-urls": peer,
            "initial-advertise-peer-urls": peer,
            "initial-cluster": f"default={peer}",
        }
        return LocalProcess([from_conda_forge("etcd", "etcd"), *as_arguments(flags)])

    def _answers(self):
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/health", trust_env=False).is_success
        return False


class Cluster(Server):
    def __init__(self, etcd):
        super().__init__()
        self._etcd = etcd
        self._url = f"https://127.0.0.1:{self.port}"
        self._token = secrets.token_hex()

    def helm(self, *arguments):
        return helm(*arguments, kubeconfig=self._kubeconfig)

    def kubectl(self, *arguments, stdin=None):
        path = from_conda_forge("kubectl", "kubernetes-client")
        own = [f"--kubeconfig={self._kubeconfig}", f"--cache-dir={self._host.folder}/cache"]
        return run(path, *own, *arguments, stdin=stdin)

    def get(self, namespace, what):
        return json.loads(self.kubectl("get", f"--namespace={namespace}", what, "--output=json"))

    def create(self, *manifests):
        self.kubectl("create", "--filename=-", stdin="\n".join(map(json.dumps, manifests)))

    def new_restricted_namespace(self, name):
        labels = {
            f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")
        }
        namespace = {"name": name, "labels": labels}
        account = {"name": "default", "namespace": name}  # No controller is there to make it.
        self.create(
            {"apiVersion": "v1", "kind": "Namespace", "metadata": namespace},
            {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": account},
        )
        return name

    def service_account(self, folder, namespace, token):
        """Fills the folder as the kubelet would for a pod, and gives that pod's variables."""
        files = {"ca.crt": self._certificate.read_text(), "namespace": namespace, "token": token}
        for name, text in files.items():
            (folder / name).write_text(text)
        return {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": str(self.port)}

    def _create(self):
        flags = {
            "etcd-servers": self._etcd.url,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "secure-port": self.port,
            "endpoint-reconciler-type": "none",
            "cert-dir": ".",
            "token-auth-file": "tokens.csv",
            "authorization-mode": "RBAC",
            "service-account-issuer": self._url,
            "service-account-key-file": "accounts.pem",
            "service-account-signing-key-file": "accounts.pem",
            "service-cluster-ip-range": "10.96.0.0/24",
        }
        path = from_conda_forge("kube-apiserver", "kubernetes-server")
        process = LocalProcess([path, *as_arguments(flags)])
        (process.folder / "tokens.csv").write_text(f"{self._token},test,test,system:masters\n")
        (process.folder / "accounts.pem").write_bytes(new_account_key())
        self._certificate = process.folder / "apiserver.crt"  # It makes this one itself.
        self._kubeconfig = process.folder / "kubeconfig"
        self._kubeconfig.touch(mode=0o600)
        self._kubeconfig.write_text(json.dumps(self._configuration()))
        return process

    def _configuration(self):
        cluster = {"server": self._url, "certificate-authority": str(self._certificate)}
        return {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": self._token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }

    def _answers(self):
        with suppress(OSError, httpx.TransportError):
            trust = ssl.create_default_context(cafile=self._certificate)
            trust.verify_flags &= ~ssl.VERIFY_X509_STRICT  # Its certificates have no key ids.
            headers = {"Authorization": f"Bearer {self._token}"}
            ready = httpx.get(f"{self._url}/readyz", headers=headers, verify=trust, trust_env=False)
            return ready.is_success
        return False


def as_arguments(flags):
    return [f"--{name}={value}" for name, value in flags.items()]


def new_account_key():
    return ec.generate_private_key(ec.SECP256R1()).private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )


def stand_in_definition(group, kind):
    """Admits any spec. The kind job in GitHub Actions checks against the real definitions."""
    plural = f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    approval = {"api-approved.kubernetes.io": "unapproved, a stand-in for tests"}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}", "annotations": approval},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


STAND_IN_DEFINITIONS = (
    stand_in_definition("gateway.networking.k8s.io", "HTTPRoute"),
    stand_in_definition("monitoring.coreos.com", "ServiceMonitor"),
    stand_in_definition("monitoring.coreos.com", "PrometheusRule"),
)
