"""The chart against a real Kubernetes API server."""

import base64
import json
import re
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import UTC, datetime

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from tests.deploy.chart import CHART, EVERYTHING, PRODUCTION, ROOT, TRIAL, pod_of, run, template
from tests.deploy.cluster import STAND_IN_DEFINITIONS, Cluster, Etcd
from tests.deploy.local_pods import IMAGE_ENVIRONMENT

REDIS_IMAGE = "redis:8-alpine"
AWKWARD_RELEASE = "1.a" + "b" * 50  # As long as Helm allows.


@pytest.fixture(scope="module")
def cluster():
    with Etcd() as etcd, Cluster(etcd) as cluster:
        cluster.new_restricted_namespace("games")
        cluster.create(*STAND_IN_DEFINITIONS)
        cluster.kubectl("wait", "--for=condition=Established", "crd", "--all")
        yield cluster


def dry_run(cluster, manifests):
    strictly = ["--dry-run=server", "--validate=strict", "--warnings-as-errors"]
    return cluster.kubectl("apply", *strictly, "--filename=-", stdin=manifests)


@pytest.mark.parametrize(
    ("values", "release"),
    [
        (TRIAL, "fairtable"),
        (PRODUCTION, "fairtable"),
        (EVERYTHING, "fairtable"),
        (PRODUCTION + EVERYTHING, "true"),
    ],
    ids=["trial", "production", "everything", "production-with-everything"],
)
def test_a_restricted_namespace_admits_every_manifest_without_a_warning(cluster, values, release):
    manifests = template(*values, release=release)
    admitted = dry_run(cluster, manifests).splitlines()
    assert len(admitted) == len(re.findall("^kind: ", manifests, re.MULTILINE))


def test_the_most_awkward_release_name_makes_valid_names(cluster):
    assert "statefulset" in dry_run(cluster, template(*EVERYTHING, release=AWKWARD_RELEASE))


def test_the_production_values_in_the_docs_are_admitted(cluster, tmp_path):
    page = (ROOT / "docs" / "deploy.md").read_text()
    values = tmp_path / "my-values.yaml"
    values.write_text(re.search(r"```yaml\n(# my-values.yaml\n.*?)```", page, re.DOTALL)[1])
    assert "job.batch" in dry_run(cluster, template(PRODUCTION[0], f"-f={values}"))


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("runAsNonRoot: true", "runAsNonRoot: false", "PodSecurity"),
        ("livenessProbe:", "livelinessProbe:", "unknown field"),
    ],
)
def test_the_same_check_refuses_a_spoiled_chart(cluster, right, wrong, complaint):
    with pytest.raises(RuntimeError, match=complaint):
        dry_run(cluster, template().replace(right, wrong))


class Release:
    """Runs Helm, and in the kubelet's place each Job that calls Kubernetes, as its own account."""

    def __init__(self, cluster, namespace, folder):
        self._cluster, self._folder = cluster, folder
        self._namespace = cluster.new_restricted_namespace(namespace)
        self.images_while_migrating = None

    def get(self, what):
        return self._cluster.get(self._namespace, what)

    def kubectl(self, *arguments):
        return self._cluster.kubectl(*arguments, f"--namespace={self._namespace}")

    def helm(self, *arguments):
        options = [f"--namespace={self._namespace}", "--timeout=100s"]
        with ThreadPoolExecutor() as background:
            helm = background.submit(self._cluster.helm, *arguments, *options)
            while not wait([helm], timeout=0.3).done:
                for job in self.get("jobs")["items"]:
                    if not job["status"]:
                        self._run(pod_of(job)["spec"])
                        complete_job(self._cluster, self._namespace, job["metadata"]["name"])
            helm.result()

    def images(self):
        ours = self.get("deployments")["items"]
        return {pod_of(each)["spec"]["containers"][0]["image"] for each in ours} - {REDIS_IMAGE}

    def replicas(self):
        return self.get("deployment/fairtable-api")["spec"]["replicas"]

    def _run(self, pod):
        (container,) = pod["containers"]
        if container["name"] == "migrate":
            self.images_while_migrating = self.images()
            return
        token = self.kubectl("create", "token", pod["serviceAccountName"]).strip()
        environment = self._cluster.service_account(self._folder, self._namespace, token)
        if container["name"] == "scale":
            ready = json.dumps({"status": {"replicas": 9, "readyReplicas": 9}})
            both = ["deployment/fairtable-api", "deployment/fairtable-worker"]
            self.kubectl("patch", *both, "--subresource=status", f"--patch={ready}")
        command = [*container["command"], self._folder, *container["args"][1:]]
        run(*command, env=IMAGE_ENVIRONMENT | environment, timeout=60)


def test_a_trials_secrets_outlive_an_upgrade_a_rollback_and_an_uninstall(cluster, tmp_path):
    release = Release(cluster, "trial", tmp_path)

    def helm(*arguments):
        release.helm(*arguments)
        return release.get("secret/fairtable-trial")["data"]

    generated = helm("install", "fairtable", CHART)
    key = load_pem_private_key(base64.b64decode(generated["signing-key.pem"]), password=None)
    assert isinstance(key, Ed25519PrivateKey)
    first_images = release.images()

    assert helm("upgrade", "fairtable", CHART, "--set=image.tag=next") == generated
    assert release.images() == {"fairtable:next"}
    assert helm("rollback", "fairtable") == generated
    assert release.images() == first_images
    assert helm("uninstall", "fairtable") == generated
    assert release.get("deployments,statefulsets,services,jobs,roles")["items"] == []
    assert helm("install", "fairtable", CHART) == generated


def test_production_migrates_before_it_changes_any_pod_and_makes_no_secret(cluster, tmp_path):
    release = Release(cluster, "production", tmp_path)
    for verb, tag, before in [("install", "1", set()), ("upgrade", "2", {"fairtable:1"})]:
        release.helm(verb, "fairtable", CHART, *PRODUCTION, f"--set-string=image.tag={tag}")
        assert release.images_while_migrating == before
        assert (release.images(), release.replicas()) == ({f"fairtable:{tag}"}, 3)

    release.helm("rollback", "fairtable")
    assert release.images() == {"fairtable:1"}
    assert {secret["type"] for secret in release.get("secrets")["items"]} == {"helm.sh/release.v1"}


def test_scaling_by_hand_or_by_the_autoscaler_never_stands_in_helms_way(cluster, tmp_path):
    release = Release(cluster, "scaling", tmp_path)
    upgrade = ["upgrade", "--install", "fairtable", CHART, *PRODUCTION]
    release.helm(*upgrade, "--set=api.autoscaling.enabled=false,api.replicas=5")
    release.helm(*upgrade)
    assert release.replicas() == 5
    release.kubectl("scale", "deployment/fairtable-api", "--replicas=0")
    release.helm("rollback", "fairtable")
    assert release.replicas() == 5


def complete_job(cluster, namespace, name):
    """Do what the Job controller would, had the pod run."""
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    conditions = [{"type": kind, "status": "True"} for kind in ("SuccessCriteriaMet", "Complete")]
    status = {"startTime": now, "completionTime": now, "succeeded": 1, "conditions": conditions}
    patch = ["--subresource=status", "--type=merge", f"--patch={json.dumps({'status': status})}"]
    cluster.kubectl("patch", f"job/{name}", f"--namespace={namespace}", *patch)
