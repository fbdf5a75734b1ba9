from typing import TYPE_CHECKING, Any, TypeAlias

from domain.match import commands
from service.api.mirrors import mirror

mirror(commands.OnTimeout)

if TYPE_CHECKING:
    Bank: TypeAlias = Any
else:
    Bank = mirror(commands.Bank)

BANK = "Each seat's time for the whole match; null without a bank."
ON_TIMEOUT = "What happens when a player's time runs out."
