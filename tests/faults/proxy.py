"""A TCP proxy on loopback that can lose Postgres's reply to a commit."""

from urllib.parse import urlsplit

from tests.stores.address import Address

_APPEND = b"append_events("
_FAILED = b"SERROR\x00"
_IDLE = b"Z\x00\x00\x00\x05I"  # ReadyForQuery, outside a transaction: the commit is over.


class Proxy(Address):
    def __init__(self, target_port):
        super().__init__(target_port)
        self.replies_to_lose = 0
        self.replies_lost = 0

    def url_for(self, database_url):
        return urlsplit(database_url)._replace(netloc=f"postgres@127.0.0.1:{self.port}").geturl()

    def filters(self):
        held = []  # The reply so far, while it may yet be lost.

        def request(chunk):
            if self.replies_to_lose and _APPEND in chunk:
                held.append(b"")
            return chunk

        def reply(chunk):
            if not held:
                return chunk
            held.append(chunk)
            if not (whole := b"".join(held)).endswith(_IDLE):
                return b""
            held.clear()
            if self.replies_to_lose and _FAILED not in whole:
                self.replies_to_lose -= 1
                self.replies_lost += 1
                return None
            return whole

        return request, reply
