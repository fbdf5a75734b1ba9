import asyncio
import re
import subprocess
from hashlib import sha256
from uuid import uuid4

import pytest

from domain.values.errors import Refusal
from projections.redis.keyspace import Keyspace
from service.players.texts import Texts
from service.store.rows.text_rows import TextRow, TextRows
from service.usecases.players.erasing import Erasing
from tests.harness import Party, eventually, refused
from tests.harness.desk import (
    delete_me,
    open_dispute,
    read_dispute,
    record,
    resolve,
    verified,
)

ERASE = "mutation($id: ID!) { erasePlayer(id: $id) { playerId erasedAt } }"
WORDS = "seats { player { name } } entries { nodes { text } } disputes { reason }"


class Writer:
    """A player whose name, wish and complaint all hold `mark`, and have been read."""

    def __init__(self, server):
        self.server, self.mark = server, f"Quince{uuid4().hex[:8]}"
        self.table = table = Party(server, "wishes", 3, present=2)
        self.client = server.guest(f"{self.mark} Smith")
        self.client.command("joinMatch", inviteCode=table.code)
        self.client.command("play", matchId=table.id, move="write", text=f"{self.mark} flies")
        self.dispute = open_dispute(self.client, table.id, reason=f"{self.mark} objects " * 40)
        assert str(self.client.match(table.id, WORDS)).count(self.mark) == 42

    def traces(self):
        """The places that hold her words."""
        deployment = self.server.deployment
        places = {"table": repr(deployment.sql("SELECT * FROM personal_texts")).encode()}
        places["redis"] = self.server.call(_strings_in(self.server.app[Keyspace].redis))
        if deployment.postgres is None:
            places |= _files_in(deployment.settings["data_dir"])
        return {place for place, content in places.items() if self.mark.encode() in content}


async def _strings_in(redis):
    keys = [key async for key in redis.scan_iter("*", 1000, "string")]
    return repr(await redis.mget(keys)).encode()


def _files_in(folder):
    # By another process: closing a file here would drop this process's SQLite locks on it.
    read = lambda path: subprocess.run(["cat", path], capture_output=True).stdout  # noqa: E731
    return {path.name: read(path) for path in folder.iterdir()}


def serve(deployment, **options):
    server = deployment.serve(**options)
    server.deployment = deployment
    return server


def test_delete_me_leaves_no_word_of_hers_and_ends_her_token(server):
    her = Writer(server)
    assert {"table", "redis"} <= her.traces()
    assert delete_me(her.client)["playerId"] == her.client.id
    assert her.traces() == set()
    with refused("UNAUTHENTICATED"):
        her.client.match(her.table.id)
    seen = server.with_role("referee").match(her.table.id, WORDS, wholeTruth=True)
    assert [seat["player"]["name"] for seat in seen["seats"]] == ["Player 0", "Player 1", None]
    assert her.mark not in str(seen)


def test_her_match_still_verifies_and_its_record_confirms_no_guess(embedded):
    server = embedded.serve(worker=False)
    table = Party(server, "wishes", 3).finish()
    open_dispute(table.host, table.id)
    rows = embedded.sql("SELECT * FROM personal_texts WHERE owner = ?", table.host.id)
    delete_me(table.host)
    document = record(table.players[1], table.id)
    assert verified(document, [update["entry"]["receipt"] for update in table.updates]).ok
    hexes = set(re.findall("[0-9a-f]{64}", document))
    written = [(digest, salt, words) for digest, _, salt, words in rows if digest in hexes]
    assert len(written) > 1
    for digest, salt, words in written:
        assert sha256(bytes.fromhex(salt) + words.encode()).hexdigest() == digest
        assert words not in document
        for known in ("", *hexes):
            assert sha256(bytes.fromhex(known) + words.encode()).hexdigest() not in hexes


def test_only_an_admin_erases_others_and_may_repeat_it(server):
    her, admin, referee = Writer(server), server.with_role("admin"), server.with_role("referee")
    resolve(referee, her.dispute)
    for who in (her.table.host, referee):
        with refused("FORBIDDEN"):
            who.ask(ERASE, id=her.client.id)
    with refused("NOT_FOUND"):
        admin.ask(ERASE, id=str(uuid4()))
    assert admin.ask(ERASE, id=her.client.id) == admin.ask(ERASE, id=her.client.id)
    assert her.traces() == set()
    admin.ask(ERASE, id=referee.id)
    ruling = read_dispute(her.table.host, her.dispute["id"])["ruling"]
    assert (ruling["verdict"], ruling["reason"]) == ("DISMISSED", None)


def test_her_subscription_ends_on_another_replica(cluster):
    # A worker's forfeit of her seat could reach her before the end does.
    first, second = cluster.serve(worker=False), cluster.serve(worker=False)
    table = Party(first)
    with table.host.on(second).follow(table.id, afterVersion=1) as updates:
        next(updates)
        delete_me(table.host)
        with refused("UNAUTHENTICATED"):
            next(updates)


def test_a_resumed_subscription_does_not_bring_her_name_back(server):
    table, names = Party(server), "match { seats { player { name } } }"
    with table.host.follow(table.id, names, afterVersion=1) as updates:
        next(updates)
        table.play()
        assert "Player 1" in str(next(updates))
        delete_me(table.players[1])
        with table.host.follow(table.id, names, afterVersion=2) as resumed:
            assert "Player 1" not in str(next(resumed))


def test_retired_generations_of_redis_lose_her_words_too(deployment):
    server = serve(deployment, worker=False)
    her, keyspace = Writer(server), server.app[Keyspace]
    server.call(keyspace.retire(keyspace.generation))
    assert "redis" in her.traces()
    delete_me(her.client)
    assert her.traces() == set()


def test_a_worker_finishes_an_erasure_that_a_crash_cut_off(deployment, monkeypatch):
    server = serve(deployment, worker=False)
    her = Writer(server)
    with monkeypatch.context() as crashing, refused("INTERNAL"):
        crashing.setattr(Erasing, "remove_words", None)
        delete_me(her.client)
    assert "table" in her.traces()
    if deployment.postgres is None:
        server.stop()
    her.server = serve(deployment)
    eventually(lambda: not her.traces())


def test_a_worker_clears_redis_of_an_erasure_that_it_missed(cluster):
    her = Writer(serve(cluster, worker=False).in_step())
    cut_off = cluster.serve(worker=False, redis_url=f"unix://{cluster.folder}/no-redis")
    delete_me(her.client.on(cut_off))
    assert her.traces() == {"redis"}
    cluster.serve()
    eventually(lambda: not her.traces())
    with refused("UNAUTHENTICATED"):
        her.client.match(her.table.id)


def test_words_that_race_with_the_erasure_do_not_outlive_it(server):
    her, app = Writer(server), server.app
    kept = []

    async def write_until_refused():
        with pytest.raises(Refusal, match="erased"):
            while True:
                row = TextRow.salted(her.client.id, f"{her.mark} again")
                await app[TextRows].insert(row, f"match:{her.table.id}", 99)
                kept.append(row)
                await app[Texts].words(row.stand_in)

    async def race():
        writers = [write_until_refused() for _ in range(3)]
        await asyncio.gather(*writers, app[Erasing].erase(her.client.id))

    server.call(race())
    assert kept
    assert her.traces() == set()


def test_the_commands_erase_and_list_while_the_server_runs(embedded):
    her = Writer(serve(embedded))
    stranger = uuid4()
    erased = embedded.run("erase", stranger, f"\ufeff{her.client.id.upper()}\r")
    assert erased.returncode == 1
    assert erased.stdout.splitlines() == [
        f"{stranger} is not in this store.",
        f"{her.client.id} is erased.",
    ]
    eventually(lambda: not her.traces())
    assert embedded.run("erasures").stdout == f"{her.client.id}\n"


def test_an_erased_player_leaves_her_waiting_matches_and_forfeits_the_others(server):
    shared = Party(server, seats=3, present=2)
    her, friend = shared.players
    running = her.command("createMatch", game="glamour", seats=2)["match"]
    friend.command("joinMatch", inviteCode=running["inviteCode"])
    alone = her.command("createMatch", game="glamour", seats=2, visibility="PUBLIC")["match"]
    her.ask("{ myMatches { nodes { matchId } } }")  # The lists are built.
    delete_me(her)
    eventually(lambda: friend.match(shared.id, "hostSeat")["hostSeat"] == 1)
    eventually(lambda: friend.match(alone["matchId"])["status"] == "ABANDONED")
    assert friend.match(alone["matchId"], "audit { ok }") == {"audit": {"ok": True}}
    eventually(lambda: friend.match(running["matchId"])["status"] == "FINISHED")
