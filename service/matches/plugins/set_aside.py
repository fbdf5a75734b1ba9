"""Which matches, and which games, are no longer trusted to a plug-in's rules."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress

from domain.game.catalogue import Catalogue, is_built_in
from domain.game.completeness import missing_methods
from domain.game.interface import AnyGame
from domain.match.aggregate import Match
from domain.values.errors import Code, Refusal
from domain.values.reasons import Reason
from service.matches.plugins.watchdog import watching
from service.settings.limits import Limits
from service.store.database import DatabaseThreads, DatabaseUnavailable
from service.store.rows.set_aside_rows import SetAsideRow, SetAsideRows
from service.telemetry import metrics

_REFRESH_SECONDS = 2.0
_MOST_FOR_ONE_GAME = 10
"""A game with this many hung matches gets no new one, since each stalls the process once."""

logger = logging.getLogger(__name__)


class MatchSetAside(Refusal):
    def __init__(self) -> None:
        problem = "This match is set aside, since its game's rules hung. Tell the operator."
        super().__init__(Code.INTERNAL, problem, reason=Reason.MATCH_SET_ASIDE)


class SetAside:
    """The matches whose rules hung.

    After one interruption a match takes no commands, and after a second it can't be read either.
    """

    def __init__(
        self, catalogue: Catalogue, rows: SetAsideRows, threads: DatabaseThreads, limits: Limits
    ) -> None:
        self._plugins = [game for game in catalogue.every_version if not is_built_in(game)]
        self._missing = {game: missing_methods(game) for game in self._plugins}
        self._rows = rows
        self._threads = threads
        self._seconds = limits.rules_seconds
        self._known: dict[str, SetAsideRow] = {}
        self._unsaved: dict[str, SetAsideRow] = {}
        self._changing = threading.Lock()
        self._saver = ThreadPoolExecutor(1, "set-aside")

    def require_playable(self, match_id: str) -> None:
        if match_id in self._known:
            raise MatchSetAside

    def require_readable(self, match_id: str) -> None:
        if (row := self._known.get(match_id)) is not None and row.interruptions > 1:
            raise MatchSetAside

    def require_fit(self, game: AnyGame) -> None:
        """Refuses a game that may have no new match."""
        hung = sum(row.game == _title(game) for row in list(self._known.values()))
        if self._missing.get(game) or hung >= _MOST_FOR_ONE_GAME:
            problem = f"The game {game.name} has a fault, so it can't be played. Tell the operator."
            raise Refusal(Code.INTERNAL, problem, reason=Reason.GAME_FAULTY, field="game")

    @asynccontextmanager
    async def guarding(self) -> AsyncIterator[None]:
        """Watches plug-ins' rules for hangs while the block runs. Built-in games aren't watched."""
        if not self._plugins:
            yield
            return
        for game, missing in self._missing.items():
            if missing:
                lacks = ", ".join(missing)
                logger.error("The game %s lacks %s, so it gets no new match.", _title(game), lacks)
        await self._threads.run(self._refresh)
        with self._saver, watching(self._plugins, self._seconds, self):
            yield

    async def follow(self) -> None:
        """Runs for ever, and learns what other processes set aside or the operator resumed."""
        while True:
            await asyncio.sleep(_REFRESH_SECONDS)
            with suppress(DatabaseUnavailable):
                if self._plugins:
                    await self._threads.run(self._refresh)

    def note_interruption(self, method: str, match: Match | None) -> None:
        if match is None:
            logger.error("%s ran too long, and is interrupted.", method)
            return
        with self._changing:
            count = self._known[match.id].interruptions + 1 if match.id in self._known else 1
            row = SetAsideRow(match.id, _title(match.game), method, count)
            self._known[match.id] = self._unsaved[match.id] = row
        logger.error("%s ran too long, so match %s is set aside.", method, match.id)
        self._saver.submit(self._rows.save, row)  # If this fails, the next refresh saves it.

    def _refresh(self) -> None:
        saving = self._unsaved.copy()
        stored = {row.match_id: row for row in self._rows.read()}
        for row in saving.values():
            self._rows.save(row)
        with self._changing:
            self._known = stored | self._unsaved
            self._unsaved = dict(self._unsaved.items() - saving.items())
        metrics.MATCHES_SET_ASIDE.set(len(self._known))


def _title(game: AnyGame) -> str:
    return f"{game.id} v{game.rules_version}"
