from datetime import datetime
from typing import Annotated

import msgspec

from domain.match.commands import Bank, BotLevel, OnTimeout
from domain.streams.seeks import Seek, SeekStatus
from domain.values import doc
from domain.values.shown import Id, Json


class SeekView:
    """A player's wish for a match, until the server has seated her."""

    id: Annotated[Id, doc("The seek's id.")]
    status: Annotated[SeekStatus, doc("Where the seek is in its life.")]
    match_id: Annotated[Id | None, doc("Her match. Null until the seek is met.")]
    game_id: Annotated[Id, doc("The id of the game.")]
    seats: Annotated[int, doc("The number of seats.")]
    clock_seconds: Annotated[int | None, doc("The time for each decision; null without a clock.")]
    bank: Annotated[Bank | None, doc("Each seat's time for the whole match; null without a bank.")]
    on_timeout: Annotated[OnTimeout, doc("What happens when a player's time runs out.")]
    options: Annotated[Json, doc("The options that differ from their defaults, if any.")]
    signed: Annotated[bool, doc("Whether it is for a signed match.")]
    bots_after_seconds: Annotated[
        int | None, doc("When bots take the empty seats; null for never.")
    ]
    bot_level: Annotated[BotLevel, doc("How well those bots play, at most.")]
    needs_presence: Annotated[
        bool,
        doc("Whether the game is fast, so that she is paired only while she follows the seek."),
    ]
    created_at: Annotated[datetime, doc("When it was opened.")]
    expires_at: Annotated[datetime, doc("When it ends at the latest.")]

    def __init__(self, seek: Seek) -> None:
        opened, terms = seek.opened, seek.opened.terms
        self.id = seek.id
        self.status = seek.status
        self.match_id = seek.match_id
        self.created_at = opened.at
        self.expires_at = opened.expires_at
        self.bots_after_seconds = opened.bots_after_seconds
        self.bot_level = opened.bot_level or BotLevel.STRONG
        self.game_id = terms.game
        self.seats = terms.seats
        self.clock_seconds = terms.clock_seconds
        self.bank = terms.bank or None
        self.on_timeout = terms.on_timeout or OnTimeout.BOT_MOVES
        self.options = None if terms.options is None else msgspec.json.decode(terms.options)
        self.signed = terms.signed
        self.needs_presence = terms.is_fast
