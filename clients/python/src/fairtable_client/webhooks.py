"""Checks that a webhook came from the server."""

from collections.abc import Mapping, Sequence

from fairtable_proofs.values import Json
from standardwebhooks.webhooks import Webhook, WebhookVerificationError

from fairtable_client.errors import WebhookError


def verify_webhook(
    body: bytes | str, headers: Mapping[str, str], secret: str | Sequence[str]
) -> Json:
    """Gives the notice. Pass the body as it arrived, and several secrets while you rotate one."""
    cause = "No secret was given"
    for candidate in [secret] if isinstance(secret, str) else secret:
        try:
            notice: Json = Webhook(candidate).verify(body, dict(headers))["data"]
        except WebhookVerificationError as error:
            cause = str(error)
        else:
            return notice
    raise WebhookError(f"The webhook can't be trusted. {cause}.")
