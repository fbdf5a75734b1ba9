"""What must hold after every fault."""

import json
import math
from collections import Counter, defaultdict
from contextlib import suppress

from projections.redis.connection import RedisAway
from tests.faults.rebuilding import differences_from_a_rebuild
from tests.harness import ApiError
from tests.harness.matches import AUDIT

_MY_MATCHES = "{ myMatches(first: 1) { nodes { matchId } } }"


class Inspector:
    def __init__(self, rig, crowd, studio=None):
        self.lost_in_restores = 0
        self._rig, self._crowd, self._studio = rig, crowd, studio
        self._audited = set()

    def inspect(self, restore=None):
        crowd = self._crowd
        self._service_has_recovered()
        if self._studio:
            self._studio.wait_until_settled()
        with crowd.resting():
            crowd.until(self._bots_have_moved, "the bots moved", pause=0.05)
            log = self._read_log()
            if restore is not None:
                self._forgive_the_lost_future(log, restore)
            self._each_command_is_logged_once(log)
            self._subscribers_got_each_entry_once_and_in_order(log)
            self._audits_are_clean(log)
            self._redis_equals_a_rebuild()
            if self._studio:  # Last, so that a refused webhook's pause passes during the rest.
                self._studio.check()
            self._nothing_failed_unexpectedly()

    def _service_has_recovered(self):
        rig, crowd = self._rig, self._crowd
        before = [table.moves for table in crowd.parties]
        for process in rig.processes:
            crowd.until(lambda p=process: p.http.get("/readyz").is_success, "all were ready")
        for replica in rig.replicas:
            player = crowd.parties[0].players[0].on(replica)
            crowd.until(lambda p=player: answer_of(p.ask, _MY_MATCHES), "the lists were back")
        crowd.brisk_until = math.inf
        for table, moves in zip(crowd.parties, before, strict=True):
            crowd.until(lambda t=table, m=moves: t.moves > m, f"{table.game} was played on")

    def _bots_have_moved(self):
        """In every match, even one that its players have left: then the log stands still."""
        rig = self._rig
        prefix = rig.root() + rig.generation() + b":"
        ((end,),) = rig.deployment.sql("SELECT max(notification_id) FROM stored_events")
        followed = rig.in_redis("GET", prefix + b"followed") or b"0"
        is_awaited = rig.in_redis("EXISTS", prefix + b"due:bot")
        still = rig.deployment.sql("SELECT max(notification_id) FROM stored_events") == [(end,)]
        return int(followed.split()[0]) == end and not is_awaited and still

    def _read_log(self):
        """Each match's entries, straight from the database."""
        log = defaultdict(list)
        query = (
            "SELECT state FROM stored_events WHERE topic = 'match.entry' ORDER BY notification_id"
        )
        for (state,) in self._rig.deployment.sql(query):
            entry = json.loads(state)
            log[entry["stream"].removeprefix("match:")].append(entry)
        return log

    def _forgive_the_lost_future(self, log, restore):
        crowd, logged = self._crowd, _entries_of(log)
        lost = [seen for seen in crowd.acknowledged + crowd.read if seen[:3] not in logged]
        for seen in lost:
            assert seen.answered_at > restore.backed_up_at, f"The backup lacks {seen}."
            assert seen.asked_at < restore.noticed_at, f"The lost future was served: {seen}."
        for seen in set(lost) & set(crowd.acknowledged):
            assert seen.asked_at < restore.restored_at, f"The lost future was built upon: {seen}."
            self.lost_in_restores += 1
        for noted in (crowd.acknowledged, crowd.read):
            noted[:] = [seen for seen in noted if seen[:3] in logged]
        crowd.vanished[:] = [match_id for match_id in crowd.vanished if log[match_id]]
        for subscriber in [*crowd.subscribers]:
            entries = _versions(log[subscriber.match_id])
            crowd.until(
                lambda s=subscriber, e=entries: s.is_done or (e and s.got == e),
                "every subscriber left the lost future",
            )
            assert set(subscriber.errors) <= {
                "HISTORY_CHANGED",
                *(() if entries else ["NOT_FOUND"]),
            }
            subscriber.errors.clear()
            if subscriber.got != entries:  # Her stream had ended, with a match in the lost future.
                crowd.subscribers.remove(subscriber)

    def _each_command_is_logged_once(self, log):
        crowd = self._crowd
        players = {player.id for table in crowd.parties for player in table.players}
        logged = Counter(
            (match_id, entry["version"], entry["hash"])
            for match_id, entries in log.items()
            for entry in entries
            if entry["body"]["player"] in players
        )
        acknowledged = Counter(seen[:3] for seen in crowd.acknowledged)
        assert not acknowledged - logged, f"Acknowledged, and lost: {acknowledged - logged}"
        assert not logged - acknowledged, f"Doubled, or refused yet logged: {logged - acknowledged}"
        assert {seen[:3] for seen in crowd.read} <= _entries_of(log), "A read is not in the log."
        assert not crowd.vanished, f"These were NOT_FOUND: {crowd.vanished}"

    def _subscribers_got_each_entry_once_and_in_order(self, log):
        for subscriber in self._crowd.subscribers:
            entries = _versions(log[subscriber.match_id])
            self._crowd.until(
                lambda s=subscriber, e=entries: s.is_done or len(s.got) >= len(e),
                "every subscriber caught up",
            )
            assert not subscriber.errors, f"A subscriber got {subscriber.errors}."
            assert subscriber.got == entries, f"A subscriber got {subscriber.got}, not {entries}."

    def _audits_are_clean(self, log):
        hosts = {table.players[0].id: table.players[0] for table in self._crowd.parties}
        for match_id, entries in log.items():
            host = hosts.get(entries[0]["body"]["player"]) if entries else None
            if host is not None and entries[-1]["hash"] not in self._audited:
                audit = patiently(self._crowd, host.match, match_id, AUDIT)["audit"]
                assert audit == {"ok": True, "entriesChecked": len(entries), "findings": []}, audit
                self._audited.add(entries[-1]["hash"])

    def _redis_equals_a_rebuild(self):
        wrong = patiently(self._crowd, differences_from_a_rebuild, self._rig)
        assert not wrong, f"Redis differs from a rebuild in {wrong}."

    def _nothing_failed_unexpectedly(self):
        for process in self._rig.processes:
            errors = [
                line
                for line in process.output().splitlines()
                if _is_error(line) and not any(text in line for text in self._rig.expected_errors)
            ]
            assert not errors, f"A process logged {errors[0]}"


def patiently(crowd, ask, *arguments):
    """A busy machine can make any store seem away for a moment."""
    answers = []

    def is_answered():
        answers.append(answer_of(ask, *arguments))
        return answers[-1] is not None

    crowd.until(is_answered, "the service answered")
    return answers[-1]


def answer_of(ask, *arguments):
    """None for UNAVAILABLE."""
    try:
        with suppress(RedisAway):
            return ask(*arguments)
    except ApiError as error:
        if error.code != "UNAVAILABLE":
            raise
    return None


def _is_error(line):
    return not line.startswith("{") or '"level":"error"' in line


def _versions(entries):
    return [(entry["version"], entry["hash"]) for entry in entries]


def _entries_of(log):
    return {(match_id, *pair) for match_id, entries in log.items() for pair in _versions(entries)}
