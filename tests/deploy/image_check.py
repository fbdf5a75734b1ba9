"""`make image-check` builds deploy/Dockerfile with buildah, and plays a match in the image.

It needs root, buildah and debootstrap, but no container engine or image registry: the base is a
minimal Debian, with conda-forge's build of the Python version that the Dockerfile names.
"""

import json
import os
import re
import shutil
import ssl
import subprocess
import sys
import tempfile
from pathlib import Path

from tests import ROOT
from tests.stores.cache import fetched_once, is_root, output_of
from tests.stores.ports import free_port
from tests.stores.programs import from_conda_forge

DOCKERFILE = ROOT / "deploy" / "Dockerfile"
PYTHON = re.search(r"BASE=python:([\d.]+)-slim", DOCKERFILE.read_text())[1]

# Run by the image's own Python, as its own user, with a port and the image's entry point.
PLAY = """
import os, socket, subprocess, sys, time

port, *fairtable = sys.argv[1:]
print(f"Python {sys.version.split()[0]}, user {os.getuid()}, in {os.getcwd()}", flush=True)
assert os.getuid() != 0
server = subprocess.Popen([*fairtable, "serve", "--port", port])
try:
    while server.poll() is None and socket.socket().connect_ex(("127.0.0.1", int(port))):
        time.sleep(0.2)
    subprocess.run([*fairtable, "demo", "--url", f"http://127.0.0.1:{port}"], check=True)
finally:
    server.terminate()
sys.exit(server.wait())
"""


class Buildah:
    """Keeps its images in `folder`, and needs neither overlays nor namespaces of its own."""

    def __init__(self, folder: Path) -> None:
        storage = ["--root", folder / "root", "--runroot", folder / "run"]
        self._command = ["buildah", "--storage-driver", "vfs", *storage]
        self._environment = os.environ | {"BUILDAH_ISOLATION": "chroot"}

    def ask(self, *arguments: str | Path) -> str:
        return output_of([*self._command, *arguments], env=self._environment).decode().strip()

    def show(self, *arguments: str | Path) -> None:
        command = [*self._command, *arguments]
        if subprocess.run(command, env=self._environment, timeout=1800, check=False).returncode:
            sys.exit(f"`buildah {arguments[0]}` failed.")


def make_base(buildah: Buildah) -> str:
    def debootstrap(folder: Path) -> None:
        output_of(["debootstrap", "--variant=minbase", "stable", folder / "root"])

    debian = fetched_once("debian-base", debootstrap) / "root"
    python = from_conda_forge("python", f"python={PYTHON}")
    base = buildah.ask("from", "scratch")
    buildah.ask("copy", base, debian, "/")
    buildah.ask("copy", base, python.parents[1], python.parents[1])  # It can't be moved.
    buildah.ask("run", base, "--", python, "-m", "ensurepip")
    # pip must reach its index as it does on this machine, which may be through a mirror.
    buildah.ask("copy", base, ssl.get_default_verify_paths().cafile, "/etc/certificates.pem")
    variables = [f"PATH={python.parent}:/usr/sbin:/usr/bin", "PIP_CERT=/etc/certificates.pem"]
    if index := os.environ.get("PIP_INDEX_URL"):
        variables.append(f"PIP_INDEX_URL={index}")
    buildah.ask("config", *(f"--env={variable}" for variable in variables), base)
    buildah.ask("commit", "--rm", base, "localhost/base")
    return "localhost/base"


def main() -> None:
    if not (is_root() and shutil.which("buildah") and shutil.which("debootstrap")):
        sys.exit("Run this as root, after `apt-get install buildah debootstrap`.")
    with tempfile.TemporaryDirectory(prefix="fairtable-image-") as folder:
        buildah, image = Buildah(Path(folder)), "localhost/fairtable"
        print(f"Making a base of Debian and Python {PYTHON}.", flush=True)
        recipe = [f"--file={DOCKERFILE}", f"--ignorefile={DOCKERFILE}.dockerignore"]
        base = f"--build-arg=BASE={make_base(buildah)}"
        buildah.show("build", "--pull-never", *recipe, base, f"--tag={image}", ROOT)
        entry_point = json.loads(buildah.ask("inspect", image))["OCIv1"]["config"]["Entrypoint"]
        container = buildah.ask("from", "--pull-never", image)
        buildah.show("run", container, "--", "python", "-c", PLAY, str(free_port()), *entry_point)
    print("The image builds, and a match plays in it.")


if __name__ == "__main__":
    main()
