"""Someone who owns the database rewrites a match, with Redis warm and with Redis cold."""

import pytest

from domain.game.chance import Seed
from domain.match.chain import match_stream
from domain.streams.topics import decode_event, encode_event
from projections.redis.keyspace import Keyspace
from service.store.log import Log
from tests import forgery
from tests.harness import Party

WHERE = "WHERE originator_id = ? AND originator_version = ?"


def changed(links, version, seed):
    return forgery.edited(links, version, lambda body: body.update(at="2020-01-01T00:00:00Z"))


def removed(links, version, seed):
    return [*links[: version - 1], None, *links[version:]]


def reordered(links, version, seed):
    return forgery.swapped(links, version)


def garbled(links, version, seed):
    return [*links[: version - 1], b'{"topic": "match.entry"}', *links[version:]]


def forged_roll(links, version, seed):
    return forgery.resealed(forgery.edited(links, version, forgery.change_roll), seed)


@pytest.mark.parametrize("cold", [False, True], ids=["warm", "cold"])
@pytest.mark.parametrize("forge", [changed, removed, reordered, garbled, forged_roll])
def test_tampering_fails_the_audit_which_names_the_version(deployment, forge, cold):
    server = deployment.serve(worker=False)
    table = Party(server).finish()
    stream = match_stream(table.id)
    seed = Seed(bytes.fromhex(table.host.match(table.id, "seed")["seed"]))
    links = [decode_event(event.state) for event in server.call(server.app[Log].stored(stream))]
    version = forgery.first_version(links[4:], forgery.has_a_roll)

    for at, link in enumerate(forge(links, version, seed), 1):
        if link is None:
            deployment.tamper(f"DELETE FROM stored_events {WHERE}", stream, at)
        elif link != links[at - 1]:
            state = link if isinstance(link, bytes) else encode_event(link)
            deployment.tamper(f"UPDATE stored_events SET state = ? {WHERE}", state, stream, at)
    if cold:
        server.call(server.app[Keyspace].redis.flushall())

    audit = table.audit()
    assert not audit["ok"]
    assert audit["findings"][0]["version"] == version
    assert str(version) in audit["findings"][0]["message"]


def test_an_end_that_was_cut_off_fails_the_audit_while_redis_remembers_it(deployment):
    table = Party(deployment.serve(worker=False)).play(4)
    deployment.tamper(f"DELETE FROM stored_events {WHERE}", match_stream(table.id), 6)
    assert [finding["version"] for finding in table.audit()["findings"]] == [6]
