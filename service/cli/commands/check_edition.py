"""`fairtable check-edition`."""

from pathlib import Path

import click

from domain.editions.content import STANDARD
from domain.game.catalogue import installed_games
from domain.game.interface import FaultyEdition
from domain.values.terminal import printable
from service.matches.editions import fault_lines, read_offer


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
def command(file: Path) -> None:
    """Check a board or deck before offering it.

    FILE is an edition of any installed game as JSON, or a deck for 300 Wishes as an Excel
    workbook, CSV or a plain list. Prints what was read and assumed, or each fault with its place,
    and then exits with 1. The server offers the files in FAIRTABLE_EDITIONS_DIR.
    """
    catalogue = installed_games()
    try:
        offer = read_offer(catalogue, file)
    except FaultyEdition as faulty:
        click.echo("\n".join(fault_lines(file, faulty.faults)), err=True)
        raise SystemExit(1) from None
    game = catalogue.latest(offer.content.game)
    taken = " (taken: rename the file to offer it)" if offer.key.casefold() == STANDARD else ""
    lines = (
        f"Game: {game.name} ({game.id})",
        f"Name: {offer.content.name}",
        f"Key:  {offer.key}{taken}",
        f"Hash: {offer.hash}",
        *game.edition_summary(offer.content),
        *game.import_remarks(file.name, file.read_bytes()),
        "No faults.",
    )
    click.echo("\n".join(map(printable, lines)))
