"""Makes tokens of ours."""

import secrets
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from domain.streams.player import Player, Trust
from service.players.auth.caller import Caller, Session, last_ending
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

    def new_session(
        self, player: Player, terms: Caller, *, trust: Trust = (), at_most: timedelta | None = None
    ) -> Issued:
        """Issues a token. `terms` has its roles and groups, and whether it is a guest's.

        `trust` is that of the secret which signed the player in.
        """
        require_not_banned(player, self.now())
        session = Session(
            secrets.token_hex(16),
            player.version,
            earlier_trust=trust,
            known_ending=last_ending(player),
        )
        return self._issue(replace(terms, player_id=player.id, session=session), at_most)

    def same_session(self, bearer: Caller) -> Issued:
        session = bearer.session
        if session.kid != self.keys.signing.public.kid:
            session = session._replace(earlier_trust=session.trust(self.now()))
        return self._issue(replace(bearer, session=session))

    def _issue(self, bearer: Caller, at_most: timedelta | None = None) -> Issued:
        lifetime = timedelta(seconds=self.settings.token_seconds)
        expires_at = (self.now() + min(lifetime, at_most or lifetime)).replace(microsecond=0)
        token = issue_token(self.keys, bearer, expires_at)
        return Issued(token, expires_at, bearer.require_player())
