import click

from service.api.contracts import (
    CURRENT,
    INTENDED_BREAKS,
    RELEASED,
    breaking_changes,
    generate,
    intended_breaks,
    read,
    write,
)


@click.command()
@click.option("--release", is_flag=True, help="Also make them the baseline, in openapi/released/.")
def main(release: bool) -> None:
    """Writes the contracts to openapi/, and lists the changes that break the last release's."""
    contracts = generate()
    write(CURRENT, contracts)
    intended = intended_breaks()
    breaks = [one for one in breaking_changes(read(RELEASED), contracts) if one not in intended]
    for change in breaks:
        click.echo(change, err=True)
    if breaks:
        raise click.ClickException(
            "These changes would break clients of the last release. If users gain by them, add "
            f"each line to {INTENDED_BREAKS.name}, and the upgrade step to CHANGELOG.md."
        )
    if release:
        write(RELEASED, contracts)
        INTENDED_BREAKS.write_text("")


main(prog_name="python -m service.api.contracts")
