"""Makes tokens of ours."""

import secrets
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from domain.streams.player import Player
from service.players.auth.caller import Caller, Session
from service.players.auth.standing import require_not_banned
from service.players.auth.tokens import issue_token
from service.players.keys import Keys
from service.settings.sign_in import SignIn
from service.store.time import Now


class Issued(NamedTuple):
    token: str
    expires_at: datetime
    player_id: str


@dataclass(frozen=True)
class Issuing:
    keys: Keys
    settings: SignIn
    now: Now

    def new_session(self, player: Player, terms: Caller) -> Issued:
        """Issues a token. `terms` has its roles and groups, and whether it is a guest's."""
        require_not_banned(player, self.now())
        session = Session(secrets.token_hex(16), player.version)
        return self.same_session(replace(terms, player_id=player.id, session=session))

    def same_session(self, bearer: Caller) -> Issued:
        lifetime = timedelta(seconds=self.settings.token_seconds)
        expires_at = (self.now() + lifetime).replace(microsecond=0)
        token = issue_token(self.keys, bearer, expires_at)
        return Issued(token, expires_at, bearer.require_player())
