"""The pinned packages that the node and its images are made of. Each is fetched once."""

from pathlib import Path

from tests.deploy.images import debian_root
from tests.stores.programs import from_conda_forge

FOR_THE_NODE = "containerd,runc,containernetworking-plugins,iptables,nftables,iproute2,catatonit"
PROGRAMS = {
    "kube-apiserver": "kubernetes-server=1.34.3",
    "kubectl": "kubernetes-client=1.34.3",
    "helm": "kubernetes-helm=4.2.0",
    "etcd": "etcd=3.4.16",
    "coredns": "coredns=1.8.4",
    "traefik": "traefik=3.7.1",
    "postgres": "postgresql=18.6",
    "redis-server": "redis-server=8.8.0",
}


def pinned(name: str) -> Path:
    return from_conda_forge(name, PROGRAMS[name])


def node_root() -> Path:
    return debian_root("node", f"--include={FOR_THE_NODE}")
