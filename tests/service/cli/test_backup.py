"""The steps of docs/backup.md, with the `fairtable` commands taken from the page."""

import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from service.store.drivers.sqlite import FILE_NAME
from service.usecases.players.erasing import Erasing
from tests import ROOT
from tests.harness import Party, refused
from tests.service.accounts.studio import me, mutate, new_secret, recover, signed_in

PAGE = (ROOT / "docs" / "backup.md").read_text(encoding="utf-8")
SAVE_DECISIONS, *AFTER_RESTORING = re.findall(r"^ *(fairtable .*)$", PAGE, re.MULTILINE)


def shell(deployment, line):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, **deployment.environment(), "PATH": path}
    options = {"cwd": deployment.folder, "env": environment, "capture_output": True, "text": True}
    done = subprocess.run(["sh", "-c", line], timeout=120, **options)
    assert done.returncode == 0, done.stderr


def back_up(deployment):
    """Returns what restores it."""
    if deployment.postgres is not None:
        dump = deployment.postgres.dump(deployment.database_url)
        return lambda: deployment.postgres.restore(deployment.database_url, dump)
    live, copy = deployment.settings["data_dir"] / FILE_NAME, deployment.folder / FILE_NAME

    def copy_store(source, target):
        with closing(sqlite3.connect(source)) as read, closing(sqlite3.connect(target)) as written:
            read.backup(written)

    copy_store(live, copy)
    return lambda: copy_store(copy, live)


def test_a_restore_by_the_book_abandons_open_matches_and_keeps_every_decision(deployment):
    server = deployment.serve()
    table, leaver = Party(server).play(2), server.guest("Gone since")
    cheat, child, rude, robbed = map(server.guest, ("Cheat", "Child", "Rude name", "Robbed"))
    admin, studio, leaked = (
        server.with_role("admin"),
        server.with_role("service"),
        new_secret(robbed),
    )
    thief, old_phone = recover(server, leaked), recover(server, new_secret(child))
    restore = back_up(deployment)
    (deployment.folder / "fairtable.time").write_text(datetime.now(UTC).isoformat())
    table.play(3)
    server.call(server.app[Erasing].erase(leaver.id))
    newcomer = signed_in(studio, "signInPlayer", externalId="new since")
    for player in (cheat, newcomer):
        mutate(admin, "banPlayer", id=player.id, reason="Cheating")
    mutate(child, "blockPlayer", id=rude.id)
    mutate(old_phone, "signOut", "", everywhere=False)
    reset = mutate(admin, "resetName", id=rude.id)["name"]
    secret = new_secret(robbed, leaked)
    server.stop()

    shell(deployment, SAVE_DECISIONS)
    restore()
    words = "SELECT words FROM personal_texts WHERE owner = ?"
    assert deployment.sql(words, leaver.id) == [("Gone since",)]
    for line in AFTER_RESTORING:
        shell(deployment, line)

    assert deployment.sql(words, leaver.id) == []
    table.move_to(server := deployment.serve())
    with refused("FORBIDDEN"):
        me(cheat.on(server))
    with refused("FORBIDDEN"):
        signed_in(studio.on(server), "signInPlayer", externalId="new since")
    blocks = child.on(server).ask("{ myBlocks { nodes { id } } }")["myBlocks"]["nodes"]
    assert blocks == [{"id": rude.id}]
    assert me(rude.on(server))["name"] == reset != "Rude name"
    assert recover(server, secret).id == me(robbed.on(server))["id"]
    with refused("NOT_FOUND"):
        recover(server, leaked)
    for ended in (thief, old_phone):
        with refused("UNAUTHENTICATED"):
            me(ended.on(server))
    assert table.host.match(table.id, "status version") == {"status": "ABANDONED", "version": 5}
    lost = {"afterVersion": 5, "afterHash": table.updates[4]["entry"]["hash"]}
    with refused("HISTORY_CHANGED"), table.host.follow(table.id, **lost) as updates:
        next(updates)
