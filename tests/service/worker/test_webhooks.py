import threading
import time

import pytest

from domain.values.errors import Refusal
from projections.redis.keyspace import Keyspace
from service.settings import read_settings
from service.store.index import Index
from service.store.rows.webhook_rows import WebhookRows
from service.worker.indexer import Indexer
from service.worker.webhooks import courier, leases, sending
from tests.harness import Party, eventually
from tests.harness.notices import kinds_of, read_notices
from tests.harness.receiver import Receiver, new_secret, settings_for
from tests.harness.scraping import samples

WITH_TURNS = ["MATCH_STARTED", "TURN_BEGAN", "MATCH_FINISHED"]


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr(courier, "RETRY_SECONDS", (0.05,))
    monkeypatch.setattr(courier, "_LOOK_AGAIN_SECONDS", 0.05)
    monkeypatch.setattr(leases, "_RENEW_SECONDS", 0.1)
    monkeypatch.setattr("service.worker.webhooks.endpoints._MEASURE_SECONDS", 0.1)


def finished(server, moves=0):
    party = Party(server).play(moves)
    party.host.command("resign", matchId=party.id)
    return party


def of_match(notices, party):
    return [notice for notice in notices if notice["matchId"] == party.id]


def has_result(receiver, party):
    return "MATCH_FINISHED" in kinds_of(of_match(receiver.taken, party))


def test_each_endpoint_gets_its_kinds_from_the_logs_end_as_the_query_gives_them(deployment):
    before = deployment.serve()
    finished(before)
    before.stop()
    with Receiver("push", ["TURN_BEGAN"]) as push, Receiver("stats") as stats:
        server = deployment.serve(**settings_for(push, stats))
        party = finished(server, moves=2)
        eventually(lambda: len(push.taken) == 3 and has_result(stats, party))
    notices = of_match(read_notices(server.with_role("service"))[0], party)
    notices = [notice | {"at": notice["at"].replace("+00:00", "Z")} for notice in notices]
    assert (push.taken, stats.taken) == (notices[1:-1], [notices[0], notices[-1]])
    assert push.forged == stats.forged == []


def test_a_refused_notice_holds_back_its_own_match_and_no_other(embedded):
    stuck = set()
    with Receiver(kinds=WITH_TURNS, answer=lambda n: 500 if n["matchId"] in stuck else 200) as hook:
        server = embedded.serve(**settings_for(hook))
        party = Party(server, present=1)
        stuck.add(party.id)
        party.players.append(server.guest())
        party.updates.append(party.players[1].command("joinMatch", inviteCode=party.code))
        party.play(2).host.command("resign", matchId=party.id)
        other = finished(server)
        eventually(lambda: has_result(hook, other) and len(of_match(hook.tried, party)) > 1)
        assert set(kinds_of(of_match(hook.tried, party))) == {"MATCH_STARTED"}
        stuck.clear()
        eventually(lambda: has_result(hook, party))
    assert [notice["version"] for notice in of_match(hook.taken, party)] == [2, 2, 3, 4, 5]


def test_an_endpoint_that_hangs_or_is_down_delays_no_move_and_no_other_endpoint(embedded):
    go_on = threading.Event()
    with Receiver("down") as down:
        pass
    with (
        Receiver("slow", answer=lambda _: go_on.wait(60) and 200) as slow,
        Receiver("well") as well,
    ):
        server = embedded.serve(**settings_for(down, slow, well))
        party = finished(server, moves=3)
        eventually(lambda: has_result(well, party) and slow.tried)
        assert slow.taken == []
        go_on.set()
        eventually(lambda: has_result(slow, party))


def test_a_request_that_hangs_holds_back_its_own_match_and_no_other(deployment, monkeypatch):
    monkeypatch.setattr(sending, "PATIENCE_SECONDS", 600)
    go_on = threading.Event()
    with Receiver(answer=lambda n: (n != hook.tried[0] or go_on.wait(600)) and 200) as hook:
        server = deployment.serve(**settings_for(hook))
        stuck = finished(server)
        eventually(lambda: hook.tried)
        other = finished(server)
        eventually(lambda: has_result(hook, other))
        assert kinds_of(of_match(hook.tried, stuck)) == ["MATCH_STARTED"]
        go_on.set()
        eventually(lambda: has_result(hook, stuck))
        eventually(lambda: not deployment.sql("SELECT 1 FROM webhook_outbox"))
    assert kinds_of(of_match(hook.tried, stuck)) == ["MATCH_STARTED", "MATCH_FINISHED"]


def test_an_endpoint_that_asks_for_a_pause_is_sent_nothing_during_it(embedded):
    times = []
    with Receiver(
        answer=lambda _: times.append(time.time()) or (200 if times[1:] else 429)
    ) as hook:
        hook.reply_headers["Retry-After"] = "1"
        server = embedded.serve(**settings_for(hook))
        first = finished(server)
        eventually(
            lambda: embedded.sql("SELECT 1 FROM webhook_outbox WHERE attempts = 1") or times[1:]
        )
        second = finished(server)
        eventually(lambda: has_result(hook, first) and has_result(hook, second))
    assert times[1] - times[0] >= 1


def test_an_endpoint_that_is_gone_is_sent_nothing_until_the_operator_resends(cluster):
    statuses = [410]
    with Receiver("crm", answer=lambda _: statuses[0]) as hook:
        one, other = (cluster.serve(**settings_for(hook)) for _ in range(2))
        first = finished(one)
        eventually(lambda: cluster.sql("SELECT 1 FROM webhook_outbox WHERE set_aside = 1"))
        one.stop()
        second = finished(other)
        assert "status 410" in cluster.run("webhooks", "list").stdout
        assert len(hook.tried) == 1
        statuses[0] = 200
        other.call(other.app[WebhookRows].send_again("crm", None))
        eventually(lambda: has_result(hook, first) and has_result(hook, second))
    assert len(hook.taken) == 4


def test_an_answer_that_never_comes_is_given_up_and_tried_again(embedded, monkeypatch):
    monkeypatch.setattr(sending, "PATIENCE_SECONDS", 0.2)
    go_on = threading.Event()
    with Receiver(answer=lambda _: go_on.wait(60) and 200) as hook:
        Party(embedded.serve(**settings_for(hook)))
        eventually(lambda: len(hook.tried) > 1)
        go_on.set()
    assert hook.tried[0] == hook.tried[1]


def test_no_redirect_is_followed(embedded):
    with Receiver(answer=lambda _: 307) as hook:
        Party(embedded.serve(**settings_for(hook)))
        eventually(lambda: len(hook.tried) > 1)
    assert set(hook.paths) == {"/hook"}


def test_while_a_secret_rotates_the_old_and_the_new_both_verify(embedded):
    with Receiver() as hook:
        old, new = hook.secret, new_secret()
        both = {"webhook_secrets": f"studio={old}\nstudio={new}"}
        server = embedded.serve(**settings_for(hook) | both)
        for hook.secret in (old, new):
            party = finished(server)
            eventually(lambda p=party: has_result(hook, p))
        assert hook.forged == []
        hook.secret = new_secret()
        finished(server)
        eventually(lambda: hook.forged)


def test_a_notice_is_set_aside_in_the_end_and_can_be_listed_resent_or_discarded(deployment):
    statuses = [503]
    with Receiver("crm", answer=lambda _: statuses[0]) as hook:
        server = deployment.serve(webhook_retry_seconds=1, **settings_for(hook))
        finished(server)
        eventually(lambda: samples(server).get(("fairtable_webhook_set_aside", "crm")) == 2)
        start, end = dict.fromkeys(notice["id"] for notice in hook.tried)
        listed = deployment.run("webhooks", "list").stdout.splitlines()
        assert listed[0] == "crm: 0 waiting, 2 set aside."
        assert start in listed[1] and "MATCH_STARTED" in listed[1] and "status 503" in listed[1]
        statuses[0] = 200
        assert deployment.run("webhooks", "discard", "crm", start).returncode == 0
        assert deployment.run("webhooks", "resend", "crm").stdout.endswith(": 1.\n")
        eventually(lambda: hook.taken)
    assert [notice["id"] for notice in hook.taken] == [end]
    assert "Choose one of: crm" in deployment.run("webhooks", "resend", "other").stderr


def test_a_full_outbox_leaves_later_notices_in_the_log_and_loses_none(embedded, monkeypatch):
    monkeypatch.setattr(courier, "LARGEST_BACKLOG", 2)
    monkeypatch.setattr(courier, "_BATCH", 2)
    statuses = [503]
    with Receiver(kinds=WITH_TURNS, answer=lambda _: statuses[0]) as hook:
        server = embedded.serve(**settings_for(hook))
        party = finished(server, moves=6)
        server.call(server.app[Index].wait())
        tried = len(hook.tried)
        eventually(lambda: len(hook.tried) > tried + 2)
        assert embedded.sql("SELECT count(*) FROM webhook_outbox")[0][0] <= 3
        statuses[0] = 200
        eventually(lambda: has_result(hook, party))
    assert len(hook.taken) == 9


def test_two_workers_a_flush_and_a_rebuild_send_nothing_twice(cluster):
    with Receiver() as hook:
        servers = [cluster.serve(**settings_for(hook)) for _ in range(2)]

        def play_one(server):
            party = finished(server)
            eventually(lambda: has_result(hook, party))
            position = int(hook.taken[-1]["cursor"].partition(".")[0])
            eventually(
                lambda: cluster.sql("SELECT position FROM webhook_endpoints") == [(position,)]
            )
            assert cluster.sql("SELECT count(*) FROM webhook_outbox") == [(0,)]

        play_one(servers[0])
        servers[1].call(servers[1].app[Keyspace].redis.flushall())
        servers[1].call(servers[1].app[Indexer].start_afresh())
        play_one(servers[1])
        servers[0].stop()
        play_one(servers[1])
    assert kinds_of(hook.tried) == ["MATCH_STARTED", "MATCH_FINISHED"] * 3


def test_a_notice_in_flight_when_its_worker_stops_is_sent_by_the_next(deployment):
    go_on = threading.Event()
    with Receiver(answer=lambda _: go_on.wait(60) and 200) as hook:
        server = deployment.serve(**settings_for(hook))
        Party(server)
        eventually(lambda: hook.tried)
        server.stop()
        deployment.serve(**settings_for(hook))
        eventually(lambda: len(hook.tried) > 1)
        go_on.set()
    assert hook.tried[0] == hook.tried[1]


def test_a_new_notice_does_not_overtake_one_that_waits_for_its_retry(embedded, monkeypatch):
    monkeypatch.setattr(courier, "RETRY_SECONDS", (3600,))
    with Receiver(answer=lambda _: 500 if len(hook.tried) == 1 else 200) as hook:
        server = embedded.serve(**settings_for(hook))
        party = Party(server)
        eventually(lambda: embedded.sql("SELECT 1 FROM webhook_outbox"))
        party.host.command("resign", matchId=party.id)
        other = finished(server)
        eventually(lambda: has_result(hook, other))
        assert kinds_of(of_match(hook.tried, party)) == ["MATCH_STARTED"]
        server.call(server.app[WebhookRows].send_again(hook.name, None))
        eventually(lambda: has_result(hook, party))
    assert kinds_of(of_match(hook.taken, party)) == ["MATCH_STARTED", "MATCH_FINISHED"]


def test_a_restore_during_a_request_skips_no_later_notice(cluster, monkeypatch):
    monkeypatch.setattr(leases, "_RENEW_SECONDS", 60)  # Or losing the lease would end the request.
    go_on = threading.Event()
    with Receiver(kinds=["MATCH_FINISHED"], answer=lambda _: go_on.wait(60) and 200) as hook:
        server = cluster.serve(**settings_for(hook))
        party = Party(server)
        backup = cluster.postgres.dump(cluster.database_url)
        party.play(4).host.command("resign", matchId=party.id)
        eventually(lambda: hook.tried)
        cluster.postgres.restore(cluster.database_url, backup)
        eventually(lambda: party.host.match(party.id)["status"] == "PLAYING")
        end = party.players[1].command("resign", matchId=party.id)["match"]
        go_on.set()
        eventually(lambda: hook.taken and hook.taken[-1]["version"] == end["version"])
    assert len(hook.taken) == 2


def test_a_dead_workers_lease_is_taken_over(cluster, monkeypatch):
    monkeypatch.setattr(leases, "_LAPSE_SECONDS", 0.3)
    with Receiver() as hook:
        cluster.serve(**settings_for(hook)).stop()
        cluster.sql("UPDATE webhook_endpoints SET holder = 'a dead worker'")
        party = finished(cluster.serve(**settings_for(hook)))
        eventually(lambda: has_result(hook, party))


ENDPOINT = '{"name": "a", "url": "https://example.com/hook"}'


@pytest.mark.parametrize(
    ("endpoints", "secrets", "said"),
    [
        ("https://example.com/hook", "", "must be JSON such as"),
        (f"[{ENDPOINT}]", "", "no secret for the endpoint a"),
        (f"[{ENDPOINT}, {ENDPOINT}]", "", "two endpoints called a"),
        ('[{"name": "a", "url": "example.com"}]', "", "starts with https://"),
        ('[{"name": "A b", "url": "https://example.com"}]', "", "a-z, 0-9 and -"),
        (f'[{ENDPOINT[:-1]}, "kinds": ["MOVED"]}}]', "", "'MOVED'"),
        (f"[{ENDPOINT}]", "a=whsec_c2hvcnQ=", "24 bytes or more"),
        (f"[{ENDPOINT}]", "whsec_c2hvcnQ=", "NAME=whsec_"),
    ],
)
def test_a_mistake_in_the_settings_is_named_without_quoting_a_secret(endpoints, secrets, said):
    with pytest.raises(Refusal, match=said) as caught:
        read_settings({"FAIRTABLE_WEBHOOKS": endpoints, "FAIRTABLE_WEBHOOK_SECRETS": secrets})
    assert "c2hvcnQ" not in caught.value.message


def test_a_worker_takes_its_own_lease_again_without_waiting(embedded, monkeypatch):
    monkeypatch.setattr(leases, "_LAPSE_SECONDS", 10**9)
    with Receiver() as hook:
        server = embedded.serve(**settings_for(hook))
        eventually(lambda: embedded.sql("SELECT 1 FROM webhook_endpoints WHERE holder <> ''"))
        # As after a renewal whose reply was lost.
        embedded.sql("UPDATE webhook_endpoints SET renewals = 1000000")
        eventually(lambda: embedded.sql("SELECT 1 FROM webhook_endpoints WHERE renewals > 1000000"))
        party = finished(server)
        eventually(lambda: has_result(hook, party))
