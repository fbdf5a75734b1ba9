import base64
import secrets

import click
import msgspec

from domain.streams.notices import START, Place
from service.bootstrap import Container
from service.cli.narration import show
from service.cli.options import on_the_store
from service.store.rows.webhook_rows import WebhookRows

_PAGE = 500

_endpoint = click.argument("endpoint")
_notice_id = click.argument("notice_id", metavar="[NOTICE_ID]", required=False)


@click.group(short_help="List the notices that a webhook did not take, and send them again.")
def command() -> None:
    """Look after the webhooks' outbox.

    A notice that its endpoint doesn't take is tried again for FAIRTABLE_WEBHOOK_RETRY_SECONDS,
    and then set aside until you resend or discard it.
    """


@command.command()
def secret() -> None:
    """Print a new secret, for FAIRTABLE_WEBHOOK_SECRETS and for the receiver."""
    click.echo(f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}")


@command.command("list")
@on_the_store
async def list_command(service: Container) -> None:
    """Print each endpoint's backlog, and every notice that was set aside."""
    rows = service[WebhookRows]
    endpoints = await rows.endpoints()
    if not endpoints:
        click.echo("No worker has served an endpoint yet. Name some in FAIRTABLE_WEBHOOKS.")
    for endpoint in endpoints:
        waiting, set_aside, _ = await rows.backlog(endpoint)
        click.echo(f"{endpoint}: {waiting} waiting, {set_aside} set aside.")
        after = START
        while page := await rows.set_aside(endpoint, after, _PAGE):
            for one in page:
                body = msgspec.json.decode(one.body)
                tries = f"{one.attempts} attempts, the last: {one.problem}"
                show([f"  {one.notice_id}  {body['timestamp']}  {body['type']}  {tries}"])
            after = Place(page[-1].position, page[-1].rank)


@command.command()
@_endpoint
@_notice_id
@on_the_store
async def resend(service: Container, endpoint: str, notice_id: str | None) -> None:
    """Have a worker send one notice again now, or all that wait or were set aside."""
    await _require_known(service[WebhookRows], endpoint)
    count = await service[WebhookRows].send_again(endpoint, notice_id)
    _report("Notices that a worker will send again", count, notice_id)


@command.command()
@_endpoint
@_notice_id
@on_the_store
async def discard(service: Container, endpoint: str, notice_id: str | None) -> None:
    """Give up on one notice that was set aside, or on all. The query `notices` still has them."""
    await _require_known(service[WebhookRows], endpoint)
    _report("Notices discarded", await service[WebhookRows].discard(endpoint, notice_id), notice_id)


async def _require_known(rows: WebhookRows, endpoint: str) -> None:
    if endpoint not in (known := await rows.endpoints()):
        choices = f"Choose one of: {', '.join(known)}." if known else "None has been served."
        raise click.ClickException(f"There is no such endpoint. {choices}")


def _report(what: str, count: int, notice_id: str | None) -> None:
    if notice_id is not None and not count:
        raise click.ClickException("There is no such notice here. `webhooks list` shows them.")
    click.echo(f"{what}: {count}.")
