import click

from service.api.contracts import CURRENT, RELEASED, breaking_changes, generate, read, write


@click.command()
@click.option("--release", is_flag=True, help="Also make them the baseline, in openapi/released/.")
def main(release: bool) -> None:
    """Writes the contracts to openapi/, and lists the changes that break the last release's."""
    contracts = generate()
    write(CURRENT, contracts)
    breaks = breaking_changes(read(RELEASED), contracts)
    for change in breaks:
        click.echo(change, err=True)
    if release:
        write(RELEASED, contracts)
    elif breaks:
        raise click.ClickException("These changes would break clients of the last release.")


main(prog_name="python -m service.api.contracts")
