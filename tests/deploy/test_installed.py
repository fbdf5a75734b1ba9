"""Fairtable as a user gets it: from a wheel or a git URL, with nothing of the checkout in reach."""

import os
import re
import sys
from urllib.parse import urljoin

import httpx
import pytest

from tests.deploy.chart import ROOT, run
from tests.deploy.local_pods import wait_for
from tests.stores.process import LocalProcess

PACKAGES = ("domain", "fairtable", "projections", "service", "web")


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository of the working tree, so that changes count before they are committed."""
    folder = tmp_path_factory.mktemp("repository")
    environment = {"PATH": os.environ["PATH"]}
    run("git", "init", folder, env=environment)
    git = ["git", f"--git-dir={folder}/.git", f"--work-tree={ROOT}"]
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    run(*git, "add", "--all", cwd=ROOT, env=environment)
    run(*git, *author, "commit", "--message=Test", cwd=ROOT, env=environment)
    run("git", "restore", ".", cwd=folder, env=environment)
    return folder


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder)
    return folder


@pytest.fixture(scope="module", params=["wheel", "git"])
def fairtable(request, repository, venv, tmp_path_factory):
    """The installed command. Its dependencies are those that it declares, at locked versions."""
    pip = [venv / "bin" / "pip", "--disable-pip-version-check"]
    source = f"git+{repository.as_uri()}"
    if request.param == "wheel":
        wheels = tmp_path_factory.mktemp("wheels")
        run(*pip, "wheel", "--no-deps", "--wheel-dir", wheels, repository)
        [source] = wheels.iterdir()
    run(*pip, "install", "--no-compile", "--constraint", ROOT / "requirements" / "run.txt", source)
    yield venv / "bin" / "fairtable"
    run(*pip, "uninstall", "--yes", "fairtable")


def test_every_file_of_the_packages_is_installed(fairtable, repository, venv):
    [site] = venv.glob("lib/*/site-packages")
    files = run("git", "ls-files", "-z", *PACKAGES, cwd=repository).split("\0")[:-1]
    assert files
    assert [name for name in files if not (site / name).exists()] == []


def test_the_demo_plays_a_match_and_leaves_no_file(fairtable, tmp_path):
    assert "Audit: clean" in run(fairtable, "demo", cwd=tmp_path, env={})
    assert list(tmp_path.iterdir()) == []


def test_serve_hosts_the_games_and_the_pages_with_all_that_they_load(fairtable, cleanup):
    server = LocalProcess([fairtable, "serve", "--port", "0"], environment={})
    cleanup.callback(server.remove)
    server.start()
    wait_for(lambda: "/graphql" in server.log(), server)
    url = re.search(r"(http://127\.0\.0\.1:\d+)/graphql", server.log())[1]
    http = cleanup.enter_context(httpx.Client(base_url=url, timeout=30, trust_env=False))

    games = http.post("/graphql", json={"query": "{ games { id } }"}).json()["data"]["games"]
    assert {game["id"] for game in games} == {"friends-forever", "glamour", "wishes"}
    for path in ("/", "/graphql"):
        page = http.get(path, headers={"Accept": "text/html"})
        assert page.status_code == 200, path
        loaded = re.findall(r'<(?:script|link)\b[^>]*\b(?:src|href)="(?!data:)([^"]+)"', page.text)
        assert loaded, path
        for address in (urljoin(url + path, each) for each in loaded):
            assert address.startswith(f"{url}/")
            assert http.get(address).status_code == 200, address
