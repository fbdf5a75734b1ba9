"""The package, installed outside the checkout, does what its README says."""

import re
from pathlib import Path

from tests.clients.javascript.package import PAGES_COPY, SOURCE, bundle, installed, run_script
from tests.clients.tools.project import compile_strictly

README = (SOURCE / "README.md").read_text()


def examples(language):
    return re.findall(rf"^```{language}\n(.*?)^```", README, re.MULTILINE | re.DOTALL)


def run_example(example, server, folder):
    ran = run_script(example.replace("http://127.0.0.1:8000", server.url), cwd=folder)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def test_the_first_example_plays_a_whole_match_in_twenty_lines(api, tmp_path):
    example = examples("js")[0]
    assert len(example.splitlines()) <= 20
    printed = run_example(example, api, tmp_path)
    assert "signs on version" in printed
    assert "place: 1" in printed
    assert printed.endswith("The record is sound.\n")


def test_a_file_store_keeps_her_between_runs_for_her_eyes_only(api, tmp_path):
    def files():
        return [path for path in (tmp_path / "ada").rglob("*") if path.is_file()]

    def kept():
        assert run_example(examples("js")[1], api, tmp_path) == "Ada\n"
        return {file.name: file.read_text() for file in files()}

    (tmp_path / "ada").mkdir(mode=0o755)
    first = kept()
    assert (tmp_path / "ada").stat().st_mode & 0o777 == 0o700
    assert kept() == first
    assert "session" in first
    assert {file.stat().st_mode & 0o777 for file in files()} == {0o600}


def test_the_types_hold_under_strict_and_declare_what_the_code_has(api, tmp_path):
    (installed() / "typed.mts").write_text(Path(__file__).with_name("typed.mts").read_text())
    (installed() / "readme.mts").write_text(examples("ts")[0])
    (installed() / "first.mts").write_text(examples("js")[0])
    compiled = compile_strictly("typed.mts", "readme.mts", "first.mts", cwd=installed())
    assert compiled.returncode == 0, compiled.stdout
    run_example((installed() / "typed.mjs").read_text(), api, tmp_path)


def test_the_pages_copy_is_current(tmp_path):
    bundle(tmp_path)
    for name in ("fairtable-client.js", "LICENSES.txt"):
        is_current = (tmp_path / name).read_bytes() == (PAGES_COPY / name).read_bytes()
        assert is_current, "Run `make client`."
