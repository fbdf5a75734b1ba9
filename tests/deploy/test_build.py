"""What can be checked of the image, the lock files and the workflow without building or GitHub."""

import shutil
import sys
import tomllib
from importlib.metadata import version

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from tests.deploy.chart import ROOT, run
from tests.stores import program


def test_the_images_build_context_holds_all_that_the_wheel_is_made_of():
    pyproject = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wheel = pyproject["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = [*wheel["packages"], *wheel.get("force-include", ()), pyproject["project"]["readme"]]
    allowed = (ROOT / "deploy" / "Dockerfile.dockerignore").read_text().splitlines()
    assert {f"!{path}" for path in needed} <= set(allowed)


def test_actionlint_finds_nothing_in_the_workflow():
    workflow = ROOT / ".github" / "workflows" / "ci.yaml"
    assert run(program("actionlint", "actionlint"), workflow, cwd=ROOT) == ""


@pytest.mark.parametrize("requirement", ["not-locked", "click>=999", "uvicorn[standard]"])
def test_lint_fails_when_pyproject_asks_for_more_than_is_locked(tmp_path, requirement):
    shutil.copytree(ROOT / "requirements", tmp_path / "requirements")
    pyproject = (ROOT / "pyproject.toml").read_text()
    changed = pyproject.replace("\ndependencies = [", f'\ndependencies = ["{requirement}",')
    (tmp_path / "pyproject.toml").write_text(changed)
    with pytest.raises(RuntimeError, match=r"run\.txt doesn't satisfy"):
        run(sys.executable, tmp_path / "requirements" / "check.py")


def applying(lines, name, **machine):
    wanted = (Requirement(line) for line in lines if not line.startswith("#"))
    return [r for r in wanted if r.name == name and (not r.marker or r.marker.evaluate(machine))]


def test_an_intel_mac_gets_a_cryptography_that_has_a_wheel_for_it():
    lock = (ROOT / "requirements" / "run.txt").read_text().splitlines()
    (pin,) = applying(lock, "cryptography", sys_platform="darwin", platform_machine="x86_64")
    assert Version(str(pin.specifier).removeprefix("==")).major < 49


@pytest.mark.parametrize("name", ["psycopg", "uvicorn", "websockets"])
def test_a_package_whose_insides_we_use_is_held_to_the_tested_minor_version(name):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    (requirement,), tested = applying(declared, name), Version(version(name))
    assert f"{tested.major}.{tested.minor + 1}" not in requirement.specifier
