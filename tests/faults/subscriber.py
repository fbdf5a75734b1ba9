"""A subscriber who reconnects to any replica, and resumes from the last entry that she got."""

import json
import time

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

_QUERY = """subscription($id: ID!, $version: Int, $hash: String) {
    matchUpdates(matchId: $id, afterVersion: $version, afterHash: $hash) { entry { version hash } }
}"""


class Subscriber:
    def __init__(self, player, match_id, choose_replica):
        self.match_id = match_id
        self.got = []
        """Each entry's version and hash, exactly as they came since the last HISTORY_CHANGED."""
        self.errors = []
        """The codes that ended her streams, other than UNAVAILABLE."""
        self.is_done = False
        self._player = player
        self._choose_replica = choose_replica

    def run(self):
        while not self.is_done:
            try:
                self._follow()
            except (OSError, WebSocketException):
                time.sleep(0.05)

    def _follow(self):
        url = self._choose_replica().url.replace("http", "ws", 1) + "/graphql"
        version, last_hash = self.got[-1] if self.got else (0, None)
        variables = {"id": self.match_id, "version": version, "hash": last_hash}
        payload = {"query": _QUERY, "variables": variables}
        with connect(url, subprotocols=["graphql-transport-ws"], proxy=None) as socket:
            socket.send(json.dumps({"type": "connection_init", "payload": self._player.headers}))
            socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": payload}))
            while not self.is_done:
                try:
                    message = json.loads(socket.recv(0.5))
                except TimeoutError:
                    continue
                if not self._take(message):
                    return

    def _take(self, message):
        """False if the stream has ended."""
        if message["type"] == "next":
            entry = message["payload"]["data"]["matchUpdates"]["entry"]
            self.got.append((entry["version"], entry["hash"]))
        elif message["type"] == "complete":
            self.is_done = True
        elif message["type"] == "error":
            self._fail(message["payload"][0]["extensions"]["code"])
            return False
        return True

    def _fail(self, code):
        if code != "UNAVAILABLE":
            self.errors.append(code)
        if code == "HISTORY_CHANGED":
            self.got = []
        elif code != "UNAVAILABLE":
            self.is_done = True
        time.sleep(0.05)
