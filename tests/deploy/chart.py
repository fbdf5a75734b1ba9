"""The chart, its sets of values, and Helm without a cluster."""

import os
import subprocess
from functools import cache
from pathlib import Path

import yaml

from tests import ROOT
from tests.stores import program

CHART = ROOT / "deploy" / "helm" / "fairtable"
OWN_VALUES = Path(__file__).parent / "values"

TRIAL = ()
PRODUCTION = (f"-f={CHART}/values-production.yaml", f"-f={OWN_VALUES}/secrets.yaml")
EVERYTHING = (f"-f={OWN_VALUES}/everything.yaml",)


def run(*command, stdin=None, **options):
    """What a command printed. When it fails, the error holds all that it said."""
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, **options)
    if done.returncode:
        raise RuntimeError(done.stdout + done.stderr)
    return done.stdout


def helm(*arguments, kubeconfig=os.devnull):
    """Never the developer's own cluster, whatever her environment says."""
    environment = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    path = program("helm", "kubernetes-helm")
    return run(path, f"--kubeconfig={kubeconfig}", *arguments, env=environment)


@cache
def template(*values, release="fairtable"):
    return helm("template", release, CHART, "--namespace=games", "--kube-version=1.34.0", *values)


def rendered(*values, **options):
    """The manifests, by `Kind/name`."""
    manifests = filter(None, yaml.safe_load_all(template(*values, **options)))
    return {f"{each['kind']}/{each['metadata']['name']}": each for each in manifests}


def pod_of(manifest):
    return manifest["spec"].get("template", manifest)
