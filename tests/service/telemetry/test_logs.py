import json
import subprocess
import sys

import pytest

from tests.harness import Deployment, Party, eventually, refused
from tests.harness.scraping import log_of

# Each way in which an error reaches the log, with a message that must not.
FAILING = """
import asyncio, gc, logging, sys, threading
from service.telemetry.failures import public_refusal
from service.telemetry.logs import configure_logging
from service.settings import Settings

configure_logging(Settings(log_format=sys.argv[1], log_level="debug"))
private = "my secret " + "wish"

def fail(*arguments):
    try:
        raise KeyError(private)
    except KeyError as error:
        raise ValueError(private) from error

async def forgotten():
    fail()

async def main():
    asyncio.get_running_loop().call_soon(fail, private)
    asyncio.create_task(forgotten())
    await asyncio.sleep(0.01)
    gc.collect()

try:
    fail()
except ValueError as error:
    public_refusal(ExceptionGroup(private, [error]))
asyncio.run(main())
logging.getLogger("library").warning("could not send %r", private)
logging.getLogger("library").debug(private)
logging.getLogger("service.x").info("two\\nlines \\x1b[2J")
(thread := threading.Thread(target=fail)).start()
thread.join()
fail()
"""


@pytest.fixture(scope="module")
def process(postgres, redis, tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("logs"), postgres, redis) as deployment:
        process = deployment.spawn(log_level="debug")
        process.deployment = deployment
        yield process


def line_of(process, request_id):
    def found():
        return [line for line in log_of(process) if line.get("request_id") == request_id]

    return eventually(found)[-1]


def test_a_request_is_logged_under_the_id_that_it_brought(process):
    answer = process.http.post(
        "/graphql",
        json={"query": "{ myMatches { nodes { matchId } } }"},
        headers={"X-Request-Id": "lb-1:a/b"},
    )
    assert answer.headers["X-Request-Id"] == "lb-1:a/b"
    expected = {"method": "POST", "route": "/graphql", "status": 200, "code": "UNAUTHENTICATED"}
    assert line_of(process, "lb-1:a/b").items() >= expected.items()


@pytest.mark.parametrize("given", [None, "two words", '"}', "x" * 129, "caf\xe9".encode("latin-1")])
def test_a_request_without_a_sane_id_is_given_one(process, given):
    answer = process.http.get("/nowhere", headers={"X-Request-Id": given} if given else {})
    request_id = answer.headers["X-Request-Id"]
    assert len(bytes.fromhex(request_id)) == 8
    assert line_of(process, request_id)["status"] == 404


def test_no_secret_and_no_personal_text_is_logged(process):
    table = Party(process, "wishes", 3).play(6)
    with table.host.follow(table.id, afterVersion=0) as updates:
        next(updates)
    with refused("ILLEGAL_MOVE"):
        table.mover.command("play", matchId=table.id, move="Private move", text="Private words")
    process.http.get(f"/v1/invitations/{table.code}", headers=table.host.headers)
    last = process.http.get(f"/{table.code}?token={table.host.token}")
    line_of(process, last.headers["X-Request-Id"])
    kept = process.deployment.sql("SELECT state FROM stored_events")
    secrets = [event["secret"] for (state,) in kept if "secret" in (event := json.loads(state))]
    assert len(secrets) == 2  # The server's, and the seed.
    private = [table.code, table.host.token, "Player 0", "Words at", "Private", "PRIVATE KEY"]
    assert [text for text in private + secrets if text in process.output()] == []


@pytest.mark.parametrize("log_format", ["json", "text"])
def test_an_error_is_logged_by_type_and_place_and_never_by_its_message(log_format):
    command = [sys.executable, "-c", FAILING, log_format]
    log = subprocess.run(command, capture_output=True, text=True, timeout=120).stderr
    assert "secret" not in log
    assert "\x1b" not in log
    assert log.count("ValueError") == log.count("KeyError") == 5
    assert "in fail" in log
    if log_format == "json":
        assert [json.loads(line)["level"] for line in log.splitlines()] == [
            *["error"] * 3, "warning", "info", *["error"] * 2
        ]  # fmt: skip
