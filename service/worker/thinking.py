"""A bot's choice, made off the event loop, since a plug-in's bot may be slow or broken."""

import asyncio
import logging
from collections import defaultdict
from functools import partial
from random import Random

from domain.game.interface import random_move
from domain.game.vocabulary import Move, TextUse
from domain.match.aggregate import Match
from domain.match.bots import bot_move
from domain.match.commands import BotPlay, ClockPlay
from service.matches.writer import Order
from service.worker.bot_thread import BotThread

_PATIENCE_SECONDS = 2.0
_WORDS = "A bot has nothing to add."

logger = logging.getLogger(__name__)


class Thinking:
    def __init__(self) -> None:
        # Each game has its own thread, so that a slow bot delays only that game.
        self._threads: dict[str, BotThread] = defaultdict(BotThread)
        self._reported: set[str] = set()

    async def order(self, match: Match, seat: int, kind: type[BotPlay | ClockPlay]) -> Order:
        """A bot's move for a seat, which counts only while the seat faces the same decision."""
        move = await self._choose(match, seat)
        command = kind(move.notation, seen_version=match.version, seat=seat)
        return Order(match.id, command, words=_WORDS if move.text_use is TextUse.REQUIRED else None)

    def close(self) -> None:
        for thread in self._threads.values():
            thread.close()

    async def _choose(self, match: Match, seat: int) -> Move:
        game, moves, rng = match.game.id, match.legal_moves(seat), Random()
        if len(moves) == 1:
            return moves[0]
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                chosen = await self._threads[game].run(partial(bot_move, match, seat, rng))
                return moves[moves.index(chosen)]
        except Exception as error:
            if game not in self._reported:
                self._reported.add(game)
                # The error's text could quote the seat's secrets.
                cause = type(error).__name__
                logger.error(
                    "The bot of %s failed (%s), so a move is drawn at random.", game, cause
                )
            return random_move(moves, rng)
