import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import psutil
import psycopg
import pytest
from websockets.exceptions import ConnectionClosed

from tests.harness import Party, eventually
from tests.harness.client import Endpoint
from tests.harness.scraping import log_of, moves_counted
from tests.stores import free_port

WAITING_TO_COMMIT = """SELECT 1 FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event = 'advisory'"""


def servers_under(process):
    children = psutil.Process(process.process.pid).children()
    return [
        child for child in children if _is_running(child) and "spawn_main" in str(child.cmdline())
    ]


def _is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def is_closed(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


@pytest.mark.parametrize("workers", ["1", "2"])
def test_sigterm_finishes_a_move_and_tells_subscribers_to_reconnect(cluster, workers):
    process = cluster.spawn("serve", "--workers", workers)
    table = Party(process)
    with table.host.follow(table.id, afterVersion=1) as updates, ThreadPoolExecutor() as pool:
        next(updates)
        with psycopg.connect(cluster.database_url) as other_writer:
            other_writer.execute("SELECT pg_advisory_xact_lock(7001, 1)")
            move = pool.submit(table.play)
            eventually(lambda: cluster.sql(WAITING_TO_COMMIT))
            process.process.send_signal(signal.SIGTERM)
            with pytest.raises(ConnectionClosed) as closed:
                next(updates)
        assert move.result().latest["version"] == 3
    assert closed.value.rcvd.code == 1012
    assert "Reconnect" in closed.value.rcvd.reason
    assert process.process.wait(60) == 0
    assert {line["level"] for line in log_of(process)} <= {"info", "warning"}


def test_workers_share_a_port_add_up_their_metrics_and_are_replaced(cluster):
    process = cluster.spawn("serve", "--workers", "2", metrics_port=free_port())
    eventually(lambda: "Fairtable is running" in process.output(), seconds=120)
    table = Party(process)

    def play_on_new_connections():
        for _ in range(10):
            table.move_to(Endpoint(process.url))
            table.play()

    play_on_new_connections()
    victim, survivor = servers_under(process)
    victim.kill()
    # A killed process holds its listener until its last thread has ended, and it is reaped.
    eventually(lambda: not victim.is_running(), seconds=120)
    play_on_new_connections()
    assert {moves_counted(process) for _ in range(6)} == {20}
    eventually(lambda: len(servers_under(process)) == 2, seconds=120)
    servers = servers_under(process)
    assert survivor in servers
    eventually(lambda: f"Process {victim.pid} ended" in process.output(), seconds=120)

    process.kill()
    eventually(lambda: not any(map(_is_running, servers)), seconds=120)
    assert is_closed(process.port)


def test_workers_that_cannot_start_say_why_once(cluster):
    url = f"postgresql://postgres@127.0.0.1:{free_port()}/db"
    failed = cluster.run("serve", "--workers", 2, "--port", 0, database_url=url)
    assert failed.returncode == 1
    (line,) = failed.stderr.splitlines()
    assert "Can't reach Postgres" in line
