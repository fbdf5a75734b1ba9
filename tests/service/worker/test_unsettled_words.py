"""The words of a move whose commit had an unknown outcome."""

import pytest

from service.store.database import DatabaseUnavailable
from service.store.log import Log
from service.worker.unsettled_words import UnsettledWords
from tests.harness import Party, refused


@pytest.mark.parametrize("then", ["it had committed", "another move comes", "nothing comes"])
def test_they_stay_only_if_the_move_is_in_the_log(deployment, monkeypatch, then):
    server = deployment.serve(worker=False)
    table, log = Party(server, "wishes", 3), server.app[Log]
    append, sweep = log.append, server.app[UnsettledWords]

    async def failing(events):
        if then == "it had committed":
            await append(events)
        raise DatabaseUnavailable

    def wishes():
        return deployment.sql("SELECT words FROM personal_texts WHERE words NOT LIKE ?", "Player%")

    with monkeypatch.context() as patch, refused("UNAVAILABLE"):
        patch.setattr(log, "append", failing)
        table.host.command("play", matchId=table.id, move="write", text="A pony")
    server.call(sweep.settle())
    assert wishes() == [("A pony",)]
    if then == "another move comes":
        table.host.command("play", matchId=table.id, move="write", text="A dragon")
        server.call(sweep.settle())
    else:
        server.call(sweep.settle(patience=0))
    kept = {"it had committed": [("A pony",)], "another move comes": [("A dragon",)]}
    assert wishes() == kept.get(then, [])
    assert deployment.sql("SELECT count(*) FROM personal_texts") == [(3 + len(wishes()),)]
    assert deployment.sql("SELECT * FROM unsettled_texts") == []
