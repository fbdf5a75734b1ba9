import sqlite3
from contextlib import closing

from service.store.database import Database
from service.store.drivers.sqlite import FILE_NAME
from tests.harness import Party


def test_an_erasure_does_not_wait_for_another_program_that_reads(embedded, monkeypatch, caplog):
    # With SQLite's usual wait this long, an erasure that used it would outlast the request.
    monkeypatch.setattr("eventsourcing.sqlite.SQLITE3_DEFAULT_LOCK_TIMEOUT", 600)
    server = embedded.serve()
    table, leaver = Party(server), server.guest("Unmistakable Name")
    path = embedded.settings["data_dir"] / FILE_NAME
    with closing(sqlite3.connect(path, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM stored_events").fetchall()
        leaver.ask("mutation { deleteMe { __typename } }")
        assert table.play(2).audit()["ok"]
        assert "Another program is reading" in caplog.text
    with server.app[Database].transaction() as execute:
        assert execute("PRAGMA busy_timeout") == [(600_000,)]


def test_no_other_user_can_read_the_store_in_a_folder_that_was_there_before(embedded):
    (folder := embedded.settings["data_dir"]).mkdir(mode=0o755)

    def modes():
        return {file.name: file.stat().st_mode & 0o777 for file in folder.glob(f"{FILE_NAME}*")}

    for _ in ("a new store", "one that an older release made"):
        server = embedded.serve()
        server.guest()
        assert modes() == {FILE_NAME + end: 0o600 for end in ("", "-wal", "-shm")}
        server.stop()
        for name in modes():
            (folder / name).chmod(0o644)
