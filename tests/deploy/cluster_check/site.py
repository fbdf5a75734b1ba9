"""One namespace on the running node, as its operator and its players see it."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from textwrap import dedent

from tests import ROOT
from tests.deploy.cluster_check.node import FOLDER

PATIENCE_SECONDS = 600
CHANGE = "helm upgrade fairtable deploy/helm/fairtable --reuse-values --wait"
# The node has its images already, and the docs run Docker only for `keygen`.
STAND_INS = "kind() { :; }; docker() { fairtable keygen; }\n"


def documented(page, words):
    """The one block of code on that page of the docs which has these words."""
    text = (ROOT / "docs" / page).read_text()
    blocks = re.findall(r"^ *```\w+\n(.*?)^ *```", text, re.DOTALL | re.MULTILINE)
    (block,) = (block for block in blocks if words in block)
    return dedent(block)


def until(check, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := check()):
        assert time.monotonic() < deadline, f"It never happened that {what}."
        time.sleep(1)
    return result


class Site:
    def __init__(self, namespace):
        self.namespace = namespace
        self.folder = FOLDER / "sites" / namespace
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        (self.folder / "deploy").symlink_to(ROOT / "deploy")
        for name in ("kubeconfig", "apiserver.crt"):
            shutil.copy(FOLDER / name, self.folder)
        self.environment = {
            "PATH": f"{FOLDER / 'bin'}:{Path(sys.executable).parent}:{os.defpath}",
            "KUBECONFIG": str(self.folder / "kubeconfig"),
            "HOME": str(FOLDER),
        }
        self._journal = self.folder / "moves.jsonl"
        self._journal.touch()

    def __enter__(self):
        self.run(f"""
            kubectl delete namespace {self.namespace} --ignore-not-found
            kubectl create namespace {self.namespace}
            kubectl label namespace {self.namespace} pod-security.kubernetes.io/enforce=restricted
            kubectl config set-context --current --namespace {self.namespace}
        """)
        return self

    def __exit__(self, failure, *_):
        if failure:
            print(self.run("kubectl get pods; kubectl events | tail -20", check=False))
            logs = "kubectl logs -l app.kubernetes.io/name=fairtable --all-containers --prefix"
            print(self.run(logs, check=False))
        else:
            self.run(f"kubectl delete namespace {self.namespace} --wait=false")

    def run(self, script, *, check=True, quiet=False):
        """All that the commands printed."""
        if not quiet:
            print(*(f"  $ {line}" for line in dedent(script).strip().splitlines()), sep="\n")
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", STAND_INS + script],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=2 * PATIENCE_SECONDS,
        )
        assert not (check and done.returncode), done.stdout
        return done.stdout

    def get(self, what):
        return json.loads(self.run(f"kubectl get {what} --output json", quiet=True))

    def apply(self, *manifests):
        (self.folder / "manifests.json").write_text("\n".join(map(json.dumps, manifests)))
        self.run("kubectl apply --filename manifests.json", quiet=True)

    def add_volume(self):
        """There is no provisioner. Root owns the volume, so Postgres depends on `fsGroup`."""
        name = f"{self.namespace}-{time.time_ns()}"
        (FOLDER / name).mkdir()
        default = {"storageclass.kubernetes.io/is-default-class": "true"}
        here = {"key": "kubernetes.io/hostname", "operator": "Exists"}
        self.apply(
            {
                "apiVersion": "storage.k8s.io/v1",
                "kind": "StorageClass",
                "metadata": {"name": "local", "annotations": default},
                "provisioner": "kubernetes.io/no-provisioner",
            },
            {
                "apiVersion": "v1",
                "kind": "PersistentVolume",
                "metadata": {"name": name},
                "spec": {
                    "storageClassName": "local",
                    "capacity": {"storage": "2Gi"},
                    "accessModes": ["ReadWriteOnce"],
                    "local": {"path": f"/node/{name}"},
                    "nodeAffinity": {
                        "required": {"nodeSelectorTerms": [{"matchExpressions": [here]}]}
                    },
                },
            },
        )

    def ready_pods(self, component):
        return self.get(f"deployment/fairtable-{component}")["status"].get("readyReplicas", 0)

    def moves(self):
        """Every move that the players were told had been made."""
        return [*map(json.loads, self._journal.read_text().split("\n")[:-1])]

    @contextmanager
    def playing(self, url=None, source=ROOT):
        """Library clients play through the Service, or at `url`, for as long as the block runs."""
        url = url or f"http://{self.get('service/fairtable')['spec']['clusterIP']}"
        command = [sys.executable, "-P", Path(__file__).with_name("players.py"), url, self._journal]
        environment = self.environment | {"PYTHONPATH": str(source / "clients/python/src")}
        self._players = subprocess.Popen(command, env=environment, stdin=subprocess.PIPE)
        try:
            self.play_goes_on()
            yield
            self.play_goes_on()
            self._players.stdin.close()
            assert self._players.wait(PATIENCE_SECONDS) == 0, "The players failed."
        finally:
            self._players.kill()
            self._players.wait()

    def play_goes_on(self):
        """Waits for new moves between two people, and against a bot, which needs a worker."""
        since = time.time()

        def has_gone_on():
            assert self._players.poll() is None, "The players failed."
            new = [move["bot"] for move in self.moves() if move["asked"] > since]
            return min(new.count(True), new.count(False)) >= 3

        until(has_gone_on, "play went on")

    def expect_a_restore(self):
        self._journal.with_suffix(".restored").touch()

    def missing_moves(self):
        """The acknowledged moves that the log lacks. Every match must pass its audit."""
        self.run(f"{CHANGE} --set tools.enabled=true")
        tools = "kubectl exec deployment/fairtable-tools"
        print(self.run(f"{tools} -c fairtable -- fairtable audit --all"), end="")
        query = "SELECT convert_from(state, 'UTF8')::json->>'hash' FROM fairtable_v3.stored_events"
        psql = """sh -c 'psql -At "$FAIRTABLE_DATABASE_URL"'"""
        ask = f'{tools} -i -c postgres -- {psql} <<< "{query}"'
        hashes = set(self.run(ask, quiet=True).split())
        missing = [move for move in self.moves() if move["hash"] not in hashes]
        print(f"The log lacks {len(missing)} of {len(self.moves())} acknowledged moves.")
        return missing
