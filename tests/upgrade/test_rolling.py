"""Release 1.0.0 and today's code, side by side on one Postgres and Redis while clients play."""

import re
import subprocess
from random import Random

import pytest

from tests import ROOT
from tests.faults.checks import Inspector
from tests.faults.crowd import Crowd
from tests.faults.rig import COMMANDS, empty_rig
from tests.harness import ApiError, Party, eventually, refused
from tests.harness.deployment import FAIRTABLE
from tests.harness.desk import delete_me, record
from tests.stores.node import node
from tests.stores.release import first_release, first_release_command

FIRST, SECOND, WORKER = range(3)
LOBBY = "{ lobby { nodes { matchId } } }"


class Fleet:
    """The rig's processes under the restricted role of docs/operations.md, at first all of 1.0."""

    def __init__(self, rig):
        self.rig, self.deployment = rig, rig.deployment
        self.owner_url = self.deployment.database_url
        self.migrate(program=first_release_command())
        self.deployment.sql("CREATE ROLE fairtable_service LOGIN")
        manual = (ROOT / "docs" / "operations.md").read_text(encoding="utf-8")
        for grant in re.findall(r"^GRANT .*;$", manual, re.MULTILINE):
            self.deployment.sql(grant)
        restricted = self.owner_url.replace("postgres@", "fairtable_service@")
        self.deployment.settings |= {"database_url": restricted, "auto_migrate": "off"}
        rig.start(program=first_release_command())

    def migrate(self, *options, program=FAIRTABLE):
        done = self.deployment.run(
            "migrate", *options, program=program, database_url=self.owner_url
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def replace(self, place, program):
        old = self.rig.processes[place]
        assert old.stop() == 0
        new = self.deployment.spawn(*COMMANDS[place], port=old.port, program=program)
        if place == WORKER:
            self.rig.worker = new
        else:
            self.rig.replicas[place] = new


def listed(client, query):
    """The ids in a list, once it answers."""

    def page():
        try:
            return next(iter(client.ask(query).values()))
        except ApiError as error:
            assert error.code == "UNAVAILABLE", error.message

    return [row["matchId"] for row in eventually(page)["nodes"]]


def check_lists_clocks_and_erasure(replicas):
    """What is done on one replica must show on the other in the very next answer."""
    for one, other in (replicas, replicas[::-1]):
        waiting = Party(one, present=1, visibility="PUBLIC")
        assert waiting.id in listed(waiting.host.on(other), LOBBY)
        assert listed(waiting.host.on(other), "{ myMatches { nodes { matchId } } }") == [waiting.id]
        waiting.host.command("cancelMatch", matchId=waiting.id)
        assert waiting.host.on(other).match(waiting.id)["status"] == "ABANDONED"
        assert waiting.id not in listed(waiting.host.on(other), LOBBY)
        delete_me(waiting.host)
        with refused("UNAUTHENTICATED"):
            waiting.host.on(other).match(waiting.id)
    timed = Party(replicas[0], clockSeconds=1)
    with timed.host.on(replicas[1]).follow(timed.id, afterVersion=2) as updates:
        assert any(update["entry"]["by"] == "CLOCK" for update in updates)
    for player in timed.players:
        try:
            player.command("resign", matchId=timed.id)
        except ApiError as error:
            assert error.code == "WRONG_STATUS", error.message


def check_no_read_was_stale(crowd):
    for read in list(crowd.read):
        known = [
            seen.version
            for seen in list(crowd.acknowledged)
            if seen.match_id == read.match_id and seen.answered_at < read.asked_at
        ]
        assert read.version >= max(known, default=0), f"{read} is older than a commit before it."


def check_the_old_verifiers_accept_a_new_match(replica, folder):
    party = Party(replica, "wishes", 3).finish()
    path = folder / "record.json"
    path.write_text(record(party.host, party.id), encoding="utf-8")
    script = first_release() / "source" / "examples" / "verifier" / "verify.mjs"
    for command in ([*first_release_command(), "verify"], [node(), script]):
        done = subprocess.run([*command, path], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.timeout(600)
def test_rolling_forward_back_and_forward_and_then_finishing_loses_nothing(tmp_path):
    old = first_release_command()
    with empty_rig() as rig:
        fleet = Fleet(rig)
        with Crowd(rig.replicas, Random(1)) as crowd:
            inspector = Inspector(rig, crowd)

            def roll(program, *places):
                for place in places:
                    fleet.replace(place, program)
                    check_lists_clocks_and_erasure(rig.replicas)
                    crowd.play(5)
                inspector.inspect()

            crowd.play(10)
            assert "migrate --finish" in fleet.migrate()
            roll(FAIRTABLE, FIRST, WORKER, SECOND)
            roll(old, WORKER, SECOND, FIRST)
            roll(FAIRTABLE, WORKER, FIRST, SECOND)
            assert rig.root().startswith(b"fairtable:1:")

            assert "is now finished" in fleet.migrate("--finish")
            check_lists_clocks_and_erasure(rig.replicas)
            eventually(lambda: rig.root().startswith(b"fairtable:2:"))
            check_lists_clocks_and_erasure(rig.replicas)
            inspector.inspect()
            check_no_read_was_stale(crowd)

        eventually(lambda: not rig.in_redis("KEYS", "fairtable:1:*:*:*"))
        check_the_old_verifiers_accept_a_new_match(rig.replicas[0], tmp_path)
        too_late = rig.deployment.run("serve", "--port", 0, program=old)
        assert too_late.returncode == 1
        assert "needs Fairtable 1.1.0 or later" in too_late.stderr
