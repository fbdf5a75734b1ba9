"""Programs that conda-forge lacks, from the packages of a Debian or Ubuntu machine."""

import os
import shlex
import shutil
from pathlib import Path

from tests.stores.cache import exclusively, fetched_once, is_root, output_of
from tests.stores.programs import on_machine

PATIENT = ("Acquire::Retries=3", "DPkg::Lock::Timeout=600")


def debian_program(path: str, package: str) -> Path:
    """The program on the machine, else the one at `path` in Debian's `package`."""
    name = Path(path).name
    if installed := on_machine(name):
        return installed
    if has_apt():
        return from_debian(path, package)
    raise RuntimeError(f"Found no {name}, and conda-forge has none. Install {package}.")


def has_apt() -> bool:
    return shutil.which("apt-get") is not None


def installed(name: str, package: str) -> Path:
    """A program that only works from its proper place. Root installs it if it is missing."""
    # The lock keeps two apt calls apart, and hides a program whose libraries are still to come.
    with exclusively("apt"):
        if not shutil.which(name) and has_apt() and is_root():
            apt_get = ["apt-get", "--yes", *(f"--option={setting}" for setting in PATIENT)]
            output_of([*apt_get, "update"])
            output_of(
                [*apt_get, "install", "--no-install-recommends", package],
                env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"},
            )
        if found := shutil.which(name):
            return Path(found)
    raise RuntimeError(f"Found no {name}. Install the package {package}.")


def from_debian(path: str, *packages: str) -> Path:
    """A launcher for the program at `path` in `packages`.

    They, and what the machine lacks of their dependencies, are unpacked into the cache.
    That needs no root, changes nothing on the machine and starts no system service.
    """
    name = Path(path).name

    def fetch(folder: Path) -> None:
        root, apt = folder / "root", folder / "apt"
        _download(packages, apt)
        for archive in apt.glob("archives/*.deb"):
            output_of(["dpkg-deb", "--extract", archive, root])
        shutil.rmtree(apt)
        libraries = [*root.glob("**/lib/*-linux-gnu"), *root.glob("usr/lib/*/pulseaudio")]
        launcher = folder / name
        launcher.write_text(
            "#!/bin/sh\n"
            f"export LD_LIBRARY_PATH={shlex.quote(':'.join(map(str, libraries)))}\n"
            f'exec {shlex.quote(str(root / path))} "$@"\n'
        )
        launcher.chmod(0o755)
        if not (root / path).exists():
            raise RuntimeError(f"This machine's {packages[0]} package has no {path}.")

    return fetched_once(f"debian-{name}", fetch) / name


def _download(packages: tuple[str, ...], folder: Path) -> None:
    for part in ("lists", "archives"):
        (folder / part / "partial").mkdir(parents=True)
    settings = [f"Dir::State::lists={folder}/lists", f"Dir::Cache={folder}", "Debug::NoLocking=1"]
    apt_get = ["apt-get", "--yes", *(f"--option={setting}" for setting in (*settings, *PATIENT))]
    output_of([*apt_get, "update"])
    only_fetch = ["--download-only", "--reinstall", "--no-install-recommends"]
    with exclusively("apt"):  # During an install, apt would find the machine's packages broken.
        output_of([*apt_get, "install", *only_fetch, *packages])
