"""What every transport needs to let a request in and to run its operation."""

from dataclasses import dataclass

from domain.game.catalogue import Catalogue
from service.api.declaring import Context
from service.api.parts import Parts
from service.limits.pacing import Turnstile, Work
from service.limits.rates import Rates
from service.limits.shedding import CommandsInFlight
from service.players.auth.authenticator import Authenticator
from service.players.auth.caller import Caller
from service.players.subscriptions import Subscriptions
from service.settings import Settings
from service.store.time import Now


@dataclass(frozen=True)
class Gate:
    settings: Settings
    catalogue: Catalogue
    authenticator: Authenticator
    rates: Rates
    in_flight: CommandsInFlight
    turnstile: Turnstile
    subscriptions: Subscriptions
    now: Now
    parts: Parts

    def context_for(self, caller: Caller) -> Context:
        return Context(self.parts, caller)

    def charge_for(self, caller: Caller, work: Work) -> None:
        """Charges the caller for a request's work beyond its estimate."""
        self.rates.charge_afterwards(caller, work.folding_points + work.answering_points)
