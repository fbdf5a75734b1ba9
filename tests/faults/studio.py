"""A studio's server, which must hear of every result and voiding, by cursor and by webhook."""

import json
import threading
import uuid
import zlib

from tests.harness import ApiError, Client
from tests.harness.notices import NOTICES
from tests.harness.receiver import Receiver

KINDS = ["MATCH_FINISHED", "RESULT_VOIDED"]
_READING_SECONDS = 1.0
_ENDS = """FROM stored_events
    WHERE (topic = 'match.result-voided' OR position('"MatchFinished"' IN state) > 0)"""
# A restore sets the endpoint's place back, so an empty outbox may yet fill with what was taken.
_UNSENT = f"""SELECT 1 FROM webhook_outbox
    UNION SELECT 1 {_ENDS} AND notification_id > (SELECT position FROM webhook_endpoints)"""


def flaky_receiver():
    """It refuses the first delivery of every sixth notice or so."""

    def answer(notice):
        is_first = sum(tried["id"] == notice["id"] for tried in receiver.tried) == 1
        return 503 if is_first and zlib.crc32(notice["id"].encode()) % 6 == 0 else 204

    receiver = Receiver(kinds=KINDS, answer=answer)
    return receiver


class Studio:
    def __init__(self, rig, crowd, rng):
        token = rig.deployment.run("token", "--role", "service").stdout.strip()
        self._service = Client(rig.replicas[0], token)
        self._rivals = [rig.replicas[0].guest(f"Rival {seat}") for seat in range(2)]
        self._rig, self._crowd, self._rng = rig, crowd, rng
        self._read, self._cursor = [], None
        self._has_settled = threading.Event()
        self._should_read = threading.Event()
        crowd.start(self._read_notices)

    @property
    def repeats(self):
        """How many webhooks were taken that had been taken before."""
        taken = [notice["id"] for notice in self._rig.receiver.taken]
        return len(taken) - len(set(taken))

    def settle_a_match(self):
        """In the background, so that a fault strikes in the middle of it."""
        self._has_settled.clear()
        self._crowd.start(self._arrange_resign_and_void)

    def wait_until_settled(self):
        self._crowd.until(self._has_settled.is_set, "the studio settled its match")

    def has_heard_of(self, match_id):
        """Of its end, by cursor and by webhook."""
        self._should_read.set()
        end = "MATCH_FINISHED", match_id
        return end in self._read and end in map(_gist, self._rig.receiver.taken)

    def check(self):
        """Call it while the log stands still."""
        rig, logged = self._rig, self._logged()
        self._crowd.until(
            lambda: self._read == logged or self._should_read.set(),
            "the notices were the log's, once each",
            pause=0.1,
        )
        self._crowd.until(
            lambda: set(logged) <= set(map(_gist, rig.receiver.taken)), "every webhook was taken"
        )
        self._crowd.until(
            lambda: not rig.deployment.sql(_UNSENT),
            "nothing was left to send",
            pause=0.1,
        )
        assert not rig.receiver.forged

    def _logged(self):
        """Straight from the database, and not by the code that derives notices."""
        found = []
        for topic, state in self._rig.deployment.sql(
            f"SELECT topic, state {_ENDS} ORDER BY notification_id"
        ):
            event = json.loads(state)
            if topic == "match.entry":
                found.append(("MATCH_FINISHED", event["stream"].removeprefix("match:")))
            else:
                found.append(("RESULT_VOIDED", event["matchId"]))
        return found

    def _arrange_resign_and_void(self):
        players = [rival.id for rival in self._rivals]
        try:
            match_id = self._command(
                self._service, "arrangeMatch", "ArrangeMatchInput", game="glamour", players=players
            )
            self._command(self._rivals[0], "resign", "MatchInput", matchId=match_id)
            self._command(
                self._service, "voidResult", "RefereeInput", matchId=match_id, reason="A test."
            )
        except ApiError as error:
            if error.code != "NOT_FOUND":  # A restore took the match away.
                raise
        self._has_settled.set()

    def _command(self, client, name, input_type, **given):
        selection = "matchId" if name == "voidResult" else "match { matchId }"
        given["commandId"] = str(uuid.uuid4())
        answer = self._crowd.insist(
            client, lambda on: on.command(name, selection, input_type, **given), self._rng
        )
        return answer.get("match", answer)["matchId"]

    def _read_notices(self):
        while True:
            try:
                page = self._crowd.insist(
                    self._service,
                    lambda on: on.ask(NOTICES, kinds=KINDS, after=self._cursor)["page"],
                    self._rng,
                )
            except ApiError as error:
                if error.code != "HISTORY_CHANGED":
                    raise
                self._read, self._cursor = [], None
                continue
            self._read = [*self._read, *map(_gist, page["nodes"])]
            self._cursor = page["pageInfo"]["endCursor"]
            self._should_read.wait(_READING_SECONDS)
            self._should_read.clear()


def _gist(notice):
    return notice["kind"], notice["matchId"]
