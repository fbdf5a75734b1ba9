"""Matches out of stored entries."""

from collections.abc import Iterable, Iterator

import msgspec
from cachetools import LRUCache

from domain.editions.content import decode_edition
from domain.game.catalogue import Catalogue
from domain.game.interface import AnyGame
from domain.game.vocabulary import Edition
from domain.match.aggregate import DamagedLog, Match, Step, blank_outline, replay
from domain.match.chain import Link
from domain.match.outline import Outline
from domain.streams.match_companions import EditionKept, edition_stream
from domain.values.errors import Code, Refusal
from service.matches.plugins.set_aside import SetAside
from service.store.streams import Streams

_REMEMBERED_EDITIONS = 64

_decode_link = msgspec.json.Decoder(Link).decode


def read_links(states: Iterable[bytes], after: int = 0) -> Iterator[Link]:
    for version, state in enumerate(states, after + 1):
        try:
            yield _decode_link(state)
        except ValueError as error:
            raise DamagedLog(version, "can't be read") from error


def steps_from(match: Match, states: Iterable[bytes]) -> Iterator[Step]:
    return replay(match, read_links(states, match.version))


def damaged(damage: DamagedLog) -> Refusal:
    return Refusal(
        Code.INTERNAL, f"This match's log is damaged: {damage}. Ask the operator to audit it."
    )


class Loader:
    def __init__(self, catalogue: Catalogue, streams: Streams, set_aside: SetAside) -> None:
        self._set_aside = set_aside
        self._catalogue = catalogue
        self._streams = streams
        self._editions: LRUCache[tuple[AnyGame, str], Edition] = LRUCache(_REMEMBERED_EDITIONS)

    async def blank(self, first_state: bytes) -> Match:
        """The match at version 0 that its first stored entry opens."""
        outline = blank_outline(next(read_links([first_state])))
        return Match.of(*await self.game_and_edition(outline), outline)

    async def game_and_edition(self, outline: Outline) -> tuple[AnyGame, Edition]:
        """The edition comes from the log, so no change to its file changes the match."""
        self._set_aside.require_readable(outline.id)
        opened = outline.opened
        game = self._catalogue.at_version(opened.game_id, opened.rules_version)
        key = (game, opened.edition_hash)
        edition = self._editions.get(key)
        if edition is None:
            edition = self._editions[key] = await self._edition(game, opened.edition_hash)
        return game, edition

    async def _edition(self, game: AnyGame, edition_hash: str) -> Edition:
        try:
            events = await self._streams.read(edition_stream(edition_hash))
            if not events or not isinstance(events[0], EditionKept):
                raise DamagedLog(1, "names an edition that the log does not hold")
            return decode_edition(game, events[0].content)
        except ValueError as error:
            raise DamagedLog(1, "names an edition that the installed game can't read") from error


def rewound(match: Match) -> Match:
    """The same match at version 0."""
    outline = match.outline
    blank = Outline.blank(outline.id, outline.opened, outline.created_at)
    return Match.of(match.game, match.setup.edition, blank)
