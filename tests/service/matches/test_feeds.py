"""Feeds keep up without signals, and cost little while nothing happens."""

from hashlib import sha256

import pytest
from fairtable_proofs.jws import RECEIPT_TYPE
from msgspec import Raw
from msgspec.structs import replace

from domain.match.chain import match_stream
from domain.match.outline import MatchStatus
from domain.values.signing import SigningKey
from projections.copies.streams import StreamCopies
from service.matches import feeds
from service.matches.archive import Archive
from service.matches.hot import HotMatches
from service.matches.reader import Reader
from service.matches.receipts import Receipts
from service.views.matches import UpdateView
from tests.harness import ApiError, Party, eventually


@pytest.fixture(autouse=True)
def look_often(monkeypatch):
    monkeypatch.setattr(feeds, "_LOOK_AGAIN_SECONDS", 0.02)


def noted_reads(server, monkeypatch):
    reader, reads = server.app[Reader], []
    steps_after = reader.steps_after

    async def noted(*arguments):
        reads.append(await steps_after(*arguments))
        return reads[-1]

    monkeypatch.setattr(reader, "steps_after", noted)
    return reads


def test_a_subscriber_gets_an_entry_whose_signal_was_lost(cluster, monkeypatch):
    monkeypatch.setattr(feeds.Feeds, "_hear", lambda *_: None)
    table, elsewhere = Party(cluster.serve(worker=False)), cluster.serve(worker=False)
    with table.host.on(elsewhere).follow(table.id, "entry { version }", afterVersion=1) as updates:
        assert next(updates) == {"entry": {"version": 2}}
        table.play()
        assert next(updates) == {"entry": {"version": 3}}


def test_another_process_takes_a_move_from_its_signal_and_applies_it_once(cluster, monkeypatch):
    monkeypatch.setattr(feeds, "_LOOK_AGAIN_SECONDS", 3600)
    table, elsewhere = Party(cluster.serve(worker=False)), cluster.serve(worker=False)
    hot, reads = elsewhere.app[HotMatches], noted_reads(elsewhere, monkeypatch)
    with table.host.on(elsewhere).follow(table.id, "entry { version }") as updates:
        eventually(lambda: reads)  # It looks once, as it starts to listen.
        elsewhere.call(hot.caught_up(table.id))
        table.play(3)
        assert [next(updates)["entry"]["version"] for _ in range(3)] == [3, 4, 5]
        feed, _ = elsewhere.app[feeds.Feeds]._feeds[table.id]
        assert hot.cache[table.id].match is feed.latest
    assert reads == [[]]


@pytest.mark.parametrize(("game", "signatures"), [("friends-forever", 0), ("wishes", 1)])
def test_another_process_signs_a_receipt_only_for_a_move_with_secrets(
    cluster, monkeypatch, game, signatures
):
    monkeypatch.setattr(feeds, "_LOOK_AGAIN_SECONDS", 3600)
    table, elsewhere = Party(cluster.serve(worker=False), game, 3), cluster.serve(worker=False)
    while not table.choose(table.mover)["move"].startswith(("spin", "give")):
        table.play()
    reads, signed, sign = noted_reads(elsewhere, monkeypatch), [], Receipts.sign

    def noting(receipts, *arguments):
        signed.append(receipts is elsewhere.app[Receipts])
        return sign(receipts, *arguments)

    monkeypatch.setattr(Receipts, "sign", noting)
    rival = next(player for player in table.players if player is not table.mover)
    with rival.on(elsewhere).follow(table.id, "entry { receipt }") as updates:
        eventually(lambda: reads)
        table.play()
        heard = next(updates)["entry"]
    assert heard == rival.match(table.id, "entries { nodes { receipt } }")["entries"]["nodes"][-1]
    assert sum(signed) == signatures


def test_a_process_passes_on_no_receipt_of_another_key(embedded):
    receipts = embedded.serve(worker=False).app[Receipts]
    ours = receipts.keys.signing.sign(RECEIPT_TYPE, {})
    assert receipts.overheard(ours.encode()) == ours
    for other in (SigningKey.generate().sign(RECEIPT_TYPE, {}).encode(), b"", b"\xff"):
        assert receipts.overheard(other) == ""


def test_a_feed_that_is_level_with_redis_reads_no_entries(deployment, monkeypatch):
    server = deployment.serve(worker=False)
    table, looks, not_ending_at = Party(server), [], server.app[StreamCopies].not_ending_at

    async def noted(ends):
        looks.append(await not_ending_at(ends))
        return looks[-1]

    monkeypatch.setattr(server.app[StreamCopies], "not_ending_at", noted)
    with table.host.follow(table.id, afterVersion=1) as updates:
        next(updates)
        eventually(lambda: len(looks) >= 3)
    assert not any(looks)


def test_a_copy_is_doubted_unless_it_ends_at_that_very_entry(deployment):
    server = deployment.serve(worker=False)
    table, copies = Party(server), server.app[StreamCopies]
    first, second = (update["entry"]["hash"] for update in table.updates)
    stream = match_stream(table.id)

    def is_doubted(*end):
        return server.call(copies.not_ending_at({stream: end})) == [stream]

    assert not is_doubted(2, second)
    assert all([is_doubted(1, first), is_doubted(3, second), is_doubted(2, "f" * 64)])
    server.call(copies.drop(stream))
    assert is_doubted(2, second)


def test_a_replica_with_a_subscriber_decides_without_reading_the_log_again(cluster, monkeypatch):
    here, there = cluster.serve(worker=False), cluster.serve(worker=False)
    table = Party(here)
    with table.host.follow(table.id, "entry { version }", afterVersion=1) as updates:
        next(updates)
        table.move_to(there)
        table.play(3)
        assert [next(updates)["entry"]["version"] for _ in range(3)] == [3, 4, 5]
        monkeypatch.setattr(here.app[HotMatches], "caught_up", None)
        table.move_to(here)
        table.play()
    assert table.audit()["ok"]


def test_no_decision_rests_on_an_entry_that_only_redis_vouches_for(embedded):
    server = embedded.serve(worker=False)
    table, hot = Party(server), server.app[HotMatches]
    cached = hot.cache.get(table.id)
    before = cached.match
    table.play()
    (entry,) = server.call(server.app[Reader].entries(cached.match, 2, 3))
    forged = replace(entry.link, body=Raw(bytes(entry.link.body).replace(b'"at":"2', b'"at":"3')))
    cached.match = before
    hot.overhear(forged)
    assert cached.match is before
    hot.overhear(entry.link)
    assert cached.match.version == 3


def test_a_replica_catches_up_from_redis_as_a_subscriber_arrives(cluster, monkeypatch):
    here, there = cluster.serve(worker=False), cluster.serve(worker=False)
    table, hot = Party(here), here.app[HotMatches]
    table.move_to(there)
    table.play(3)
    table.move_to(here)
    assert hot.cache[table.id].match.version == 2
    with table.host.follow(table.id, "entry { version }"):
        eventually(lambda: hot.cache[table.id].match.version == 5)
        monkeypatch.setattr(hot, "caught_up", None)
        table.play()
    assert table.audit()["ok"]


def test_only_the_last_update_has_the_seed_and_no_process_reads_it_anew(cluster, monkeypatch):
    monkeypatch.setattr(feeds, "_LOOK_AGAIN_SECONDS", 3600)
    here, there = cluster.serve(worker=False), cluster.serve(worker=False)
    table, reads = Party(here), noted_reads(there, monkeypatch)
    there.call(there.app[HotMatches].caught_up(table.id))
    monkeypatch.setattr(Archive, "seed", None)
    selection = "match { seed seedCommitment }"
    with (
        table.host.follow(table.id, selection, afterVersion=1) as near,
        table.host.on(there).follow(table.id, selection, afterVersion=1) as far,
    ):
        assert next(near) == next(far)
        eventually(lambda: len(reads) == 2)  # The backlog, and a look as it starts to listen.
        table.play(2)
        assert [next(one)["match"]["seed"] for one in (near, near, far, far)] == [None] * 4
        table.host.command("resign", matchId=table.id)
        (last,) = [*near]
        assert [*far] == [last]
    assert (
        sha256(bytes.fromhex(last["match"]["seed"])).hexdigest()
        == (last["match"]["seedCommitment"])
    )
    assert table.id not in {*here.app[HotMatches].cache, *there.app[HotMatches].cache}


def test_an_ending_that_only_redis_vouches_for_reveals_no_seed(embedded):
    server = embedded.serve(worker=False)
    table, hot = Party(server), server.app[HotMatches]
    running = hot.cache[table.id].match
    forged = replace(running, outline=replace(running.outline, status=MatchStatus.ABANDONED))
    assert hot.retire(forged) == ""


def test_a_signal_of_an_ending_that_a_restore_took_back_reveals_no_seed(cluster, monkeypatch):
    monkeypatch.setattr(feeds, "_LOOK_AGAIN_SECONDS", 3600)
    here, there = cluster.serve(worker=False), cluster.serve(worker=False)
    table, reads = Party(here), noted_reads(there, monkeypatch)
    there.call(there.app[HotMatches].caught_up(table.id))
    held, hear = [], feeds.Feeds._hear
    monkeypatch.setattr(
        feeds.Feeds, "_hear", lambda *heard: held.append(heard) if heard[2] else hear(*heard)
    )
    request = table.host.on(there).follow(table.id, "match { seed }", afterVersion=1)
    with request as updates:
        assert next(updates) == {"match": {"seed": None}}
        eventually(lambda: len(reads) == 2)
        table.host.command("resign", matchId=table.id)
        eventually(lambda: held)
        last = "DELETE FROM stored_events WHERE originator_id = ? AND originator_version = 3"
        cluster.tamper(last, match_stream(table.id))

        async def hear_late():
            hear(*held[0])

        there.call(hear_late())
        with pytest.raises(ApiError, match="HISTORY_CHANGED"):
            next(updates)


def test_a_subscribers_view_that_fails_does_not_fail_the_move(embedded, monkeypatch):
    server = embedded.serve(worker=False)
    table, make = Party(server, visibility="PUBLIC"), UpdateView.__init__

    def failing_for_spectators(view, lookups, moment, access):
        make(view, lookups, moment, access if access.player else None)

    with server.guest().follow(table.id, "entry { version }", afterVersion=1) as updates:
        next(updates)
        monkeypatch.setattr(UpdateView, "__init__", failing_for_spectators)
        assert table.play().latest["version"] == 3
        with pytest.raises(ApiError) as failed:
            next(updates)
    assert failed.value.code == "INTERNAL"
