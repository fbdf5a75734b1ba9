import msgspec

from domain.match.commands import OnTimeout
from domain.streams.seeks import Seek


class SeekView:
    def __init__(self, seek: Seek) -> None:
        opened, terms = seek.opened, seek.opened.terms
        self.id = seek.id
        self.status = seek.status
        self.match_id = seek.match_id
        self.created_at = opened.at
        self.expires_at = opened.expires_at
        self.bots_after_seconds = opened.bots_after_seconds
        self.game_id = terms.game
        self.seats = terms.seats
        self.clock_seconds = terms.clock_seconds
        self.bank = terms.bank or None
        self.on_timeout = terms.on_timeout or OnTimeout.BOT_MOVES
        self.options = None if terms.options is None else msgspec.json.decode(terms.options)
        self.signed = terms.signed
        self.needs_presence = terms.is_fast
