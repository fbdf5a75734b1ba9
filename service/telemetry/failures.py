"""The one way that an exception becomes something a client may see."""

import logging

from domain.values.errors import Code, Refusal
from service.telemetry import metrics
from service.telemetry.exchange import current_exchange

logger = logging.getLogger(__name__)


def public_refusal(error: BaseException) -> Refusal:
    """Passes a `Refusal` through. Any other error is logged, and replaced by INTERNAL."""
    if isinstance(error, Refusal):
        refusal = error
    else:
        logger.error("A request failed.", exc_info=error)
        refusal = Refusal(
            Code.INTERNAL, "Something went wrong on our side. Try again, with the same commandId."
        )
    metrics.REFUSALS.labels(refusal.code).inc()
    if exchange := current_exchange.get():
        exchange.code = refusal.code.value
    return refusal
