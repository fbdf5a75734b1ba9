import asyncio
import base64
import secrets
from collections.abc import Awaitable, Callable
from pathlib import Path

import click
import msgspec

from domain.streams.notices import START, Place
from service.bootstrap import bootstrap
from service.cli.options import data_dir_option, settings_of_existing_store
from service.cli.record_file import show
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
@data_dir_option
def list_command(data_dir: Path | None) -> None:
    """Print each endpoint's backlog, and every notice that was set aside."""
    _with_rows(data_dir, None, _list)


@command.command()
@_endpoint
@_notice_id
@data_dir_option
def resend(endpoint: str, notice_id: str | None, data_dir: Path | None) -> None:
    """Have a worker send one notice again now, or all that wait or were set aside."""

    async def work(rows: WebhookRows) -> None:
        count = await rows.send_again(endpoint, notice_id)
        _report("Notices that a worker will send again", count, notice_id)

    _with_rows(data_dir, endpoint, work)


@command.command()
@_endpoint
@_notice_id
@data_dir_option
def discard(endpoint: str, notice_id: str | None, data_dir: Path | None) -> None:
    """Give up on one notice that was set aside, or on all. The query `notices` still has them."""

    async def work(rows: WebhookRows) -> None:
        _report("Notices discarded", await rows.discard(endpoint, notice_id), notice_id)

    _with_rows(data_dir, endpoint, work)


def _with_rows(
    data_dir: Path | None, endpoint: str | None, work: Callable[[WebhookRows], Awaitable[None]]
) -> None:
    async def run() -> None:
        async with bootstrap(settings_of_existing_store(data_dir)) as service:
            rows = service[WebhookRows]
            known = await rows.endpoints()
            if endpoint is not None and endpoint not in known:
                choices = (
                    f"Choose one of: {', '.join(known)}." if known else "None has been served."
                )
                raise click.ClickException(f"There is no such endpoint. {choices}")
            await work(rows)

    asyncio.run(run())


async def _list(rows: WebhookRows) -> None:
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


def _report(what: str, count: int, notice_id: str | None) -> None:
    if notice_id is not None and not count:
        raise click.ClickException("There is no such notice here. `webhooks list` shows them.")
    click.echo(f"{what}: {count}.")
