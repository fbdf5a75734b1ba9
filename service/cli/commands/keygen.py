import click

from domain.values.signing import SigningKey


@click.command()
def command() -> None:
    """Print a new signing key.

    Save it where only the service can read it, name that file in FAIRTABLE_SIGNING_KEY_FILE, and
    back it up. It signs tokens, receipts and records.
    """
    click.echo(SigningKey.generate().to_pem(), nl=False)
