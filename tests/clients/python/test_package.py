"""The installed package, with its README and the Swiss tournament."""

import os
import re
import subprocess
from collections import Counter
from datetime import UTC, datetime

from tests import ROOT
from tests.clients.python.package import SOURCE, run_program
from tests.examples.pages import code_blocks
from tests.harness import eventually

SWISS = ROOT / "examples" / "swiss" / "swiss.py"
MATCHES = """query ($group: String) { matches(filter: {group: $group}) { nodes {
    matchId reference status signed voided standings { seat place }
    seats { openingStep player { name } }
} } }"""
# The director's patience with the first six boards ends with her input, and with later ones never.
AT_THE_TESTS_PACE = """
import asyncio, functools, itertools, runpy, sys

sleep, boards = asyncio.sleep, itertools.count()
end_of_input = functools.cache(lambda: asyncio.create_task(asyncio.to_thread(sys.stdin.read)))

def wait(seconds):
    is_first_round = seconds == 3600 and next(boards) < 6
    return asyncio.shield(end_of_input()) if is_first_round else sleep(seconds)

asyncio.sleep = wait
sys.argv = [*sys.argv[1:], "--patience", "3600"]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def test_the_package_is_typed_and_brings_none_of_the_servers_code(client_python):
    (site,) = client_python.parents[1].glob("lib/python*/site-packages")
    assert (site / "fairtable_client" / "py.typed").exists()
    assert not any((site / name).exists() for name in ("domain", "service", "fairtable"))


def test_the_readmes_first_example_plays_a_whole_match_in_twenty_lines(
    client_python, api, tmp_path
):
    (_, program), *_ = code_blocks(SOURCE / "README.md")
    assert len(program.splitlines()) <= 20
    printed = run_program(client_python, program, api.url, tmp_path)
    assert re.fullmatch(r"\[\{'seat': \d, 'place': 1.*\] Sound: True\n", printed)


def test_the_readmes_second_example_prints_what_it_promises(client_python, api, tmp_path):
    _, (_, program), (_, promised) = code_blocks(SOURCE / "README.md")
    assert run_program(client_python, program, api.url, tmp_path) == promised


def test_the_swiss_tournament_copes_with_a_no_show_and_a_voided_result(client_python, embedded):
    assert len(SWISS.read_text().splitlines()) < 150
    now = datetime.now(UTC)
    api = embedded.serve(wiring={"now": lambda: now})  # No clock runs out.
    service, referee = api.with_role("service"), api.with_role("referee")

    def matches(status=None):
        nodes = service.ask(MATCHES, group="cup")["matches"]["nodes"]
        return [match for match in nodes if status in (None, match["status"])]

    def has_a_result_and_awaits_only_lena():
        assert director.poll() is None
        boards = matches()
        seats = [seat for match in boards for seat in match["seats"]]
        awaited = [seat["player"]["name"] for seat in seats if seat["openingStep"]]
        return (len(boards), awaited) == (6, ["Lena"]) and matches("FINISHED")

    options = ["cup", "--url", api.url, "--rounds", "2", "--absent", "Lena"]
    with subprocess.Popen(
        [client_python, "-c", AT_THE_TESTS_PACE, SWISS, *options],
        env=os.environ | {"SERVICE_TOKEN": service.token},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as director:
        try:
            struck = eventually(has_a_result_and_awaits_only_lena, seconds=120)[0]
            ruling = {"matchId": struck["matchId"], "reason": "She was helped."}
            referee.command("voidResult", "voided", input_type="RefereeInput", **ruling)
            printed, _ = director.communicate(timeout=200)
        finally:
            director.kill()
    assert director.returncode == 0

    def names(match):
        return [seat["player"]["name"] for seat in match["seats"]]

    (missed,) = matches("ABANDONED")
    assert names(missed) == ["Kim", "Lena"]
    assert "round-1-board-6: Kim (Lena did not come)" in printed
    assert f"{struck['reference']}: voided by a referee" in printed
    assert len({frozenset(names(match)) for match in matches()}) == len(matches()) == 6 + 5
    assert all(match["signed"] for match in matches())
    due = Counter(["Kim", *re.findall(r"round-2-board-\d: (\w+) \(a bye\)", printed)])
    for match in matches("FINISHED"):
        best = [names(match)[each["seat"]] for each in match["standings"] if each["place"] == 1]
        due.update({} if match["voided"] else dict.fromkeys(best, 1 / len(best)))
    table = {
        name: float(points) for points, name in re.findall(r"(?m)^ *([\d.]+)  (\w+)$", printed)
    }
    assert (len(table), sum(table.values())) == (12, 11)
    assert Counter(table) == due
