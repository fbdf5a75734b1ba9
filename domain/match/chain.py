"""The hash chain. Each body is hashed with a secret salt, so hashes can be shown in mid-match."""

import msgspec
from fairtable_proofs.chain import body_digest, link_hash
from fairtable_proofs.values import NEWEST_FORMAT, canonical_json

from domain.game.chance import Seed
from domain.values.events import Event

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


def seal(match_id: str, version: int, previous: str, body: object, seed: Seed) -> Link:
    canonical_body = canonical_json(body)
    digest = body_digest(seed, version, canonical_body)
    return Link(
        format=NEWEST_FORMAT,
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
