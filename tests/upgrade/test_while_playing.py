"""Release 1.1.0 runs under the restricted role, and is migrated while clients play."""

import time
from datetime import UTC, datetime
from random import Random

import pytest

from service.store.database import SCHEMA
from tests.faults.checks import Inspector
from tests.faults.crowd import Crowd
from tests.faults.rig import COMMANDS, empty_rig
from tests.harness import Party, eventually, refused
from tests.harness.deployment import FAIRTABLE
from tests.harness.sittings import deadline
from tests.stores.release import last_release_command

# As release 1.1's manual gave them.
GRANTS = """
    GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO fairtable_service;
    GRANT USAGE ON ALL SEQUENCES IN SCHEMA public TO fairtable_service;
    REVOKE UPDATE, DELETE ON stored_events FROM fairtable_service;
    REVOKE UPDATE ON personal_texts FROM fairtable_service;
    REVOKE INSERT, UPDATE, DELETE ON schema_migrations FROM fairtable_service
"""
SHORTEST_OUTAGE = 2


def migrate(deployment, owner_url, program):
    done = deployment.run("migrate", program=program, database_url=owner_url)
    assert done.returncode == 0, done.stderr


def all_rows(deployment):
    tables = deployment.sql("SELECT tablename FROM pg_tables WHERE schemaname = ?", SCHEMA)
    assert len(tables) > 20
    return {table: set(deployment.sql(f"SELECT * FROM {table}")) for (table,) in tables}


@pytest.mark.timeout(600)
def test_one_migration_shuts_the_old_release_out_and_loses_no_move_and_no_time():
    old = last_release_command()
    with empty_rig() as rig:
        deployment, owner_url = rig.deployment, rig.deployment.database_url
        migrate(deployment, owner_url, old)
        for statement in ("CREATE ROLE fairtable_service LOGIN", *GRANTS.split(";")):
            deployment.sql(statement)
        deployment.settings |= {
            "database_url": owner_url.replace("postgres@", "fairtable_service@"),
            "auto_migrate": "off",
            "shortest_outage_seconds": SHORTEST_OUTAGE,
        }
        rig.start(program=old)
        with Crowd(rig.replicas, Random(1)) as crowd:
            crowd.play(10)
            timed = Party(rig.replicas[0], clockSeconds=3600)
            due, move = deadline(timed), timed.choose(timed.mover)

            migrate(deployment, owner_url, FAIRTABLE)
            stopped_at, rows = datetime.now(UTC), all_rows(deployment)
            for process in rig.processes:
                assert process.http.get("/readyz").status_code == 503
            with refused("UNAVAILABLE"):
                timed.mover.command("play", **move)
            time.sleep(2 * SHORTEST_OUTAGE)
            assert all_rows(deployment) == rows

            # As in a rollout, the old processes are still there while the new ones start.
            resumed_at, old_processes = datetime.now(UTC), rig.processes
            *new_replicas, rig.worker = (deployment.spawn(*command) for command in COMMANDS)
            rig.replicas += new_replicas
            crowd.play(10)
            timed.move_to(new_replicas[0])
            eventually(lambda: deadline(timed) > due)
            assert deadline(timed) - due >= resumed_at - stopped_at

            del rig.replicas[: -len(new_replicas)]
            for process in old_processes:
                assert process.stop() == 0
            for table in crowd.parties:
                table.players[:] = [player.on(new_replicas[0]) for player in table.players]
            Inspector(rig, crowd).inspect()

        eventually(lambda: not rig.in_redis("KEYS", "fairtable:[12]:*"), seconds=90)
        too_late = deployment.run("serve", "--port", 0, program=old)
        assert too_late.returncode == 1
        assert "needs Fairtable 2.0.0 or later" in too_late.stderr
