from contextlib import suppress
from random import Random

from domain.values.errors import Refusal
from projections.index import rerating
from projections.index.registry import PROJECTIONS
from service.store.index import Index
from service.worker import indexer
from service.worker.indexer import Indexer
from tests.harness import Party, eventually
from tests.harness.sittings import bid, serve
from tests.service.worker.test_ratings import rule, seated


def is_current(server):
    with suppress(Refusal):
        return not server.call(server.app[Index].wait()).is_rerating


def index_rows(server, deployment):
    eventually(lambda: is_current(server))
    tables = (table for projection in PROJECTIONS for table in projection.TABLES)
    return {table: set(deployment.sql(f"SELECT * FROM {table}")) for table in tables}


def test_an_ordinary_move_changes_no_row(deployment):
    server = serve(deployment)
    table = Party(server)
    before = index_rows(server, deployment)
    assert len(before["index_seats"]) == 2
    table.play(6)
    assert index_rows(server, deployment) == before


def test_the_index_is_the_same_however_the_log_is_cut(deployment, monkeypatch):
    server, rng = serve(deployment), Random(3)
    players = [server.guest() for _ in range(4)]
    tables = [bid(seated(server, rng.sample(players, 2)), 2, rng.randrange(3)) for _ in range(6)]
    rule(server, tables[2])
    rule(server, tables[0])
    waiting = Party(server, "bids", 3, present=2)
    waiting.players[1].command("leaveMatch", matchId=waiting.id)
    live = index_rows(server, deployment)
    assert (len(live["index_results"]), len(live["index_seats"])) == (4, 13)
    for batch, page in ((3, 1), (10_000, 2)):
        monkeypatch.setattr(indexer, "_BATCH", batch)
        monkeypatch.setattr(rerating, "_PAGE", page)
        server.call(server.app[Indexer].start_afresh())
        assert index_rows(server, deployment) == live


def test_another_worker_takes_the_index_over(cluster):
    first, second = serve(cluster), serve(cluster)
    for server, other in ((first, second), (second, first)):
        bid(Party(server, "bids"), 1, 0)
        index_rows(other, cluster)
    first.stop()
    bid(Party(second, "bids"), 1, 0)
    assert len(index_rows(second, cluster)["index_results"]) == 3


def test_an_index_that_is_ahead_of_the_log_is_made_again(deployment):
    server = serve(deployment)
    Party(server)
    live = index_rows(server, deployment)
    deployment.sql("INSERT INTO index_voided VALUES ('a match that the log has lost')")
    deployment.sql("UPDATE index_progress SET fingerprint = 'another history'")
    eventually(lambda: index_rows(server, deployment) == live)
