"""What commits together with a match's first entry, outside its chain."""

import msgspec

from domain.game.chance import Seed
from domain.values.events import Event


def seed_stream(match_id: str) -> str:
    return f"seed:{match_id}"


def invite_stream(code: str) -> str:
    return f"invite:{code}"


def edition_stream(edition_hash: str) -> str:
    return f"edition:{edition_hash}"


class SeedKept(Event, frozen=True, kw_only=True, tag="match.seed"):
    """A match's seed. It has its own stream, so that entries can be copied without it."""

    secret: str

    @property
    def seed(self) -> Seed:
        return Seed(bytes.fromhex(self.secret))

    def __repr__(self) -> str:
        return f"SeedKept({self.stream})"


class InviteIssued(Event, frozen=True, kw_only=True, tag="invite.issued"):
    match_id: str


class EditionKept(Event, frozen=True, kw_only=True, tag="edition.kept"):
    content: msgspec.Raw
