"""A Kubernetes node of plain processes, in namespaces and cgroups of its own, with no route out."""

import json
import os
import resource
import secrets
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tests.deploy.cluster import new_account_key
from tests.deploy.cluster_check.packages import node_root, pinned
from tests.stores.cache import cache_folder, output_of

NAME = "fairtable-cluster-check"
FOLDER = Path("/var/tmp", NAME)
ADDRESS = "10.0.0.1"
LIFETIME_SECONDS = 3600

# Root may lack the capability to lower an OOM score, or to raise a limit, so neither is asked for.
CONTAINERD = """
version = 2
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "localhost/pause:latest"
restrict_oom_score_adj = true
disable_apparmor = true
cni = {bin_dir = "/usr/lib/cni", conf_dir = "/node/cni"}
"""
COREFILE = """
cluster.local {
    bind 10.0.0.1
    kubernetes cluster.local {
        kubeconfig /node/kubeconfig check
        noendpoints
    }
}
"""
POD_NETWORK = {
    "cniVersion": "1.0.0",
    "name": "pods",
    "type": "bridge",
    "isDefaultGateway": True,
    "hairpinMode": True,
    "ipam": {"type": "host-local", "subnet": "10.244.0.0/16"},
}


def _kubelet():
    return {
        "apiVersion": "kubelet.config.k8s.io/v1beta1",
        "kind": "KubeletConfiguration",
        "authentication": {"anonymous": {"enabled": True}, "webhook": {"enabled": False}},
        "authorization": {"mode": "AlwaysAllow"},
        "cgroupDriver": "cgroupfs",
        "failCgroupV1": False,
        "failSwapOn": False,
        "protectKernelDefaults": True,
        "oomScoreAdj": int(Path("/proc/self/oom_score_adj").read_text()),
        "maxOpenFiles": resource.getrlimit(resource.RLIMIT_NOFILE)[1],
        "clusterDNS": [ADDRESS],
        "clusterDomain": "cluster.local",
        "evictionHard": {"memory.available": "100Mi"},
        "imageGCHighThresholdPercent": 100,
        "localStorageCapacityIsolation": False,
    }


def _kubeconfig(token):
    cluster = {"server": f"https://{ADDRESS}:6443", "certificate-authority": "apiserver.crt"}
    return {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "check", "cluster": cluster}],
        "users": [{"name": "check", "user": {"token": token}}],
        "contexts": [{"name": "check", "context": {"cluster": "check", "user": "check"}}],
        "current-context": "check",
    }


def _write_configuration():
    token = secrets.token_hex()
    for folder in ("bin", "cni"):
        (FOLDER / folder).mkdir()
    for name, text in {
        "tokens.csv": f"{token},check,check,system:masters\n",
        "accounts.pem": new_account_key().decode(),
        "kubeconfig": json.dumps(_kubeconfig(token)),
        "kubelet.yaml": json.dumps(_kubelet()),
        "containerd.toml": CONTAINERD,
        "Corefile": COREFILE,
        "cni/pods.conf": json.dumps(POD_NETWORK),
    }.items():
        (FOLDER / name).write_text(text)
    servers = pinned("kube-apiserver").parent.glob("kube*")
    for path in {*servers, *map(pinned, ("kubectl", "helm", "etcd", "coredns", "traefik"))}:
        (FOLDER / "bin" / path.name).symlink_to(path)


def cgroups():
    """Where the node's cgroup goes in each hierarchy of cgroup v1: under this process's own."""
    lines = (line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines())
    return {
        hierarchy: Path("/sys/fs/cgroup", hierarchy.removeprefix("name="), own[1:], NAME)
        for _, hierarchy, own in lines
        if hierarchy
    }


def _remove_cgroup(cgroup):
    """A cgroup stays busy for a moment after its last process has been killed."""
    for _ in range(600):
        with suppress(OSError):
            for folder, _, _ in os.walk(cgroup, topdown=False):
                Path(folder).rmdir()
            return
        time.sleep(0.2)


@contextmanager
def running():
    """Starts the node, and gives its `unshare` process. Leaving the block removes all of it."""
    debian, groups = node_root(), cgroups()
    with ExitStack() as undo:
        FOLDER.mkdir(mode=0o700)
        undo.callback(shutil.rmtree, FOLDER)
        _write_configuration()
        for cgroup in groups.values():
            cgroup.mkdir()
            undo.callback(_remove_cgroup, cgroup)
        for name in ("cpuset.cpus", "cpuset.mems"):
            (groups["cpuset"] / name).write_text((groups["cpuset"].parent / name).read_text())
        # With the default, the whole node would get one process's share of a busy machine.
        (groups["cpu"] / "cpu.shares").write_text("4096")

        def join_cgroups():
            for cgroup in groups.values():
                (cgroup / "cgroup.procs").write_text("0")

        own = ["--mount", "--net", "--pid", "--ipc", "--uts", "--cgroup", "--kill-child"]
        boot = [Path(__file__).with_name("boot.sh"), FOLDER, debian, cache_folder()]
        process = subprocess.Popen(
            ["unshare", *own, "bash", *boot, str(LIFETIME_SECONDS), *groups],
            env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"},
            stdin=subprocess.DEVNULL,
            preexec_fn=join_cgroups,
        )
        undo.callback(process.wait)
        undo.callback(process.send_signal, signal.SIGKILL)
        (FOLDER / "pid").write_text(str(process.pid))
        while not (FOLDER / "logs" / "traefik.log").exists():
            if process.poll() is not None:
                raise RuntimeError("The node did not start.")
            time.sleep(1)
        yield process


def _process():
    """The node's first process. A run that was killed may have left the id of one that is gone."""
    with suppress(OSError):
        process = Path("/proc", (FOLDER / "pid").read_text())
        if NAME in (process / "cgroup").read_text():
            return process
    sys.exit(f"No node is running. Remove {FOLDER} and any cgroups called {NAME}, if they exist.")


def require_its_network():
    """Anywhere else, the node's addresses could be somebody else's."""
    if not Path("/proc/self/ns/net").samefile(_process() / "ns" / "net"):
        sys.exit("Run the steps with `make cluster-check`.")


def entering(*namespaces):
    """The start of a command that runs in those namespaces of the running node."""
    return ["nsenter", f"--target={_process().name}", *namespaces]


def load_image(archive):
    with archive.open("rb") as image:
        command = ["ctr", "--namespace=k8s.io", "images", "import", "-"]
        output_of([*entering("--net", "--mount"), *command], stdin=image)


def leftovers():
    """What remains of a node. Its processes and mounts can't outlast its cgroups."""
    return [path for path in (FOLDER, *cgroups().values()) if path.exists()]
