"""The inputs that say how a match is timed, which creating, seeking and arranging share."""

from typing import Annotated, Any

from msgspec import UNSET
from msgspec.structs import asdict

from domain.match.commands import Bank, OnTimeout
from domain.values import doc
from service.api.arguments import Input, Int


class BankInput(Input, frozen=True, kw_only=True):
    """Each seat's time for the whole match."""

    seconds: Annotated[Int, doc("The time that each seat starts with, from 1 s to 14 days.")]
    increment_seconds: Annotated[Int, doc("What a seat gains as its turn passes on.")] = 0


class TimedInput(Input, frozen=True, kw_only=True):
    clock_seconds: Annotated[
        Int | None, doc("The time for each decision, from 1 s to 14 days.")
    ] = None
    bank: Annotated[
        BankInput | None, doc("Each seat's time for the whole match, alone or beside a clock.")
    ] = None
    on_timeout: Annotated[
        OnTimeout | None, doc("By default FORFEIT with a bank, and otherwise BOT_MOVES.")
    ] = None

    def to_terms(self) -> dict[str, Any]:
        """All the fields by name, with the bank and the timeout as the log holds them."""
        bank = Bank(**asdict(self.bank)) if self.bank else UNSET
        return asdict(self) | {"bank": bank, "on_timeout": self.on_timeout or UNSET}
