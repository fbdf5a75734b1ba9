"""The hash chain. Each body is hashed with a secret salt, so hashes can be shown in mid-match."""

import msgspec

from domain.game.chance import Seed
from domain.values import canonical_json, sha256_hex
from domain.values.events import Event
from domain.values.formats import FIRST_FORMAT

GENESIS = "0" * 64
"""What entry 1 has in place of a previous hash."""

_STREAM_PREFIX = "match:"


def match_stream(match_id: str) -> str:
    return _STREAM_PREFIX + match_id


class Link(Event, frozen=True, kw_only=True, tag="match.entry"):
    """An entry as it is stored. The body stays as the very bytes that were hashed."""

    previous: str
    digest: str
    hash: str
    body: msgspec.Raw

    @property
    def match_id(self) -> str:
        return self.stream.removeprefix(_STREAM_PREFIX)


def body_digest(seed: Seed, version: int, canonical_body: bytes) -> str:
    return sha256_hex(seed.salt(version) + canonical_body)


def link_hash(match_id: str, version: int, previous: str, digest: str) -> str:
    return sha256_hex(canonical_json([match_id, version, previous, digest]))


def seal(
    match_id: str, version: int, previous: str, body: object, seed: Seed, format: int = FIRST_FORMAT
) -> Link:
    canonical_body = canonical_json(body)
    digest = body_digest(seed, version, canonical_body)
    return Link(
        format=format,
        stream=match_stream(match_id),
        version=version,
        previous=previous,
        digest=digest,
        hash=link_hash(match_id, version, previous, digest),
        body=msgspec.Raw(canonical_body),
    )


def is_sealed_by(link: Link, seed: Seed) -> bool:
    """Whether its hash follows from its body, which only a holder of the seed can arrange."""
    digest = body_digest(seed, link.version, bytes(link.body))
    return link.hash == link_hash(link.match_id, link.version, link.previous, digest)
