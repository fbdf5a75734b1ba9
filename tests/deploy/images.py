"""Builds images with buildah, as root, with no container engine or image registry.

The base is a minimal Debian, with conda-forge's build of the Python that the Dockerfile names.
"""

import os
import re
import shutil
import ssl
import sys
from pathlib import Path

from tests import ROOT
from tests.stores.cache import cache_folder, fetched_once, is_root, output_of
from tests.stores.programs import from_conda_forge

DEBIAN = "trixie"
DOCKERFILE = Path("deploy", "Dockerfile")
PYTHON = re.search(r"BASE=python:([\d.]+)-slim", (ROOT / DOCKERFILE).read_text())[1]


def require_root_and_tools():
    if not (is_root() and shutil.which("buildah") and shutil.which("debootstrap")):
        sys.exit("Run this as root, after `apt-get install buildah debootstrap`.")


def debian_root(name, *options):
    def debootstrap(folder):
        # In a mount namespace, so that an interrupted run leaves no /proc mounted in the cache.
        command = ["unshare", "--mount", "debootstrap", "--variant=minbase", *options]
        output_of([*command, DEBIAN, folder / "root"])

    return fetched_once(f"debian-{DEBIAN}-{name}", debootstrap) / "root"


class Buildah:
    """Keeps its layers in the tests' cache, and its mounts in a namespace for each command."""

    def __init__(self):
        self._folder = cache_folder() / "buildah"

    def ask(self, *arguments):
        storage = ["--root", self._folder / "root", "--runroot", self._folder / "run"]
        command = ["unshare", "--mount", "buildah", "--storage-driver=overlay", *storage]
        environment = os.environ | {"BUILDAH_ISOLATION": "chroot"}
        return output_of([*command, *arguments], env=environment).decode().strip()

    def commit(self, container, name):
        self.ask("commit", "--rm", container, name)
        return name

    def debian_with(self, program):
        """A container with a conda-forge program, which can't be moved from where it is."""
        container = self.ask("from", "--pull-never", self._once("debian", self._debian))
        self.ask("copy", container, program.parents[1], program.parents[1])
        self.ask("config", f"--env=PATH={program.parent}:/usr/sbin:/usr/bin", container)
        return container

    def build(self, source, name):
        """Builds a checkout's Dockerfile, unchanged."""
        file, base = source / DOCKERFILE, self._once(f"python-{PYTHON}", self._python)
        recipe = [f"--file={file}", f"--ignorefile={file}.dockerignore", f"--build-arg=BASE={base}"]
        self.ask("build", "--pull-never", "--layers", *recipe, f"--tag={name}", source)
        return name

    def _once(self, name, make):
        image = f"localhost/{name}"
        if image not in self.ask("images", "--format={{.Name}}").split():
            self.commit(make(), image)
        return image

    def _debian(self):
        container = self.ask("from", "scratch")
        self.ask("copy", container, debian_root("base"), "/")
        return container

    def _python(self):
        container = self.debian_with(from_conda_forge("python", f"python={PYTHON}"))
        self.ask("run", container, "--", "python", "-m", "ensurepip")
        # pip must reach its index as it does on this machine, which may be through a mirror.
        self.ask("copy", container, ssl.get_default_verify_paths().cafile, "/etc/certificates.pem")
        self.ask("config", "--env=PIP_CERT=/etc/certificates.pem", container)
        if index := os.environ.get("PIP_INDEX_URL"):
            self.ask("config", f"--env=PIP_INDEX_URL={index}", container)
        return container
