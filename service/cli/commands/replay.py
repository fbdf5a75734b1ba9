"""`fairtable replay`."""

from collections.abc import Iterator
from typing import Any

import click

from domain.game.audience import Viewer
from domain.game.catalogue import installed_games
from domain.match.aggregate import DamagedLog
from domain.record import Record, Unreadable
from domain.record.scenes import Scene, game_of, own_viewer, scenes, table_in
from service.cli.narration import annex_lines, narrate, show
from service.cli.record_lines import records_in
from service.cli.user_file import CannotRead

_WIDTH = 100


@click.command(short_help="Tell a match from its record, entry by entry.")
@click.argument("file")
@click.option("--match", "match_id", metavar="ID", help="Tell only this match of an export.")
@click.option("--to", type=int, metavar="N", help="Stop after entry N, and print the table there.")
@click.option("--seat", type=int, metavar="N", help="Show only what seat N, from 0, knew.")
def command(file: str, match_id: str | None, to: int | None, seat: int | None) -> None:
    """Tell a match from its record, entry by entry, with its times and the id of each rule.

    FILE is the answer to /v1/matches/ID/record, JSON Lines from `fairtable export`, or - for
    standard input. This believes the record; `fairtable verify` checks it.
    """
    told = 0
    for record in records_in(file):
        if match_id is None or match_id.strip().lower() == record.match_id:
            show([""] if told else [])
            _tell(file, record, to, seat)
            told += 1
    if not told:
        raise click.BadParameter("the file holds no such match.", param_hint="--match")


def _tell(file: str, record: Record, to: int | None, seat: int | None) -> None:
    if to is not None and not 1 <= to <= record.version:
        raise click.BadParameter(f"choose an entry from 1 to {record.version}.", param_hint="--to")
    viewer = own_viewer(record) if seat is None else Viewer(seat)
    if record.view is not None and viewer != own_viewer(record):
        problem = (
            f"the match is not over, and this record holds {_knowledge_of(own_viewer(record))}."
        )
        raise click.BadParameter(problem, param_hint="--seat")
    try:
        show(_story(record, viewer, to))
    except Unreadable as error:
        raise CannotRead(file, error) from None
    except DamagedLog as damage:
        raise CannotRead(file, f"{damage}; `fairtable verify` says more") from None


def _story(record: Record, viewer: Viewer, to: int | None) -> Iterator[str]:
    game, day = game_of(record, installed_games()), None
    for scene in scenes(record, game, viewer):
        version, seats = scene.seen.version, scene.match.setup.seats
        if version == 1:
            if viewer.seat is not None and viewer.seat not in seats:
                raise click.BadParameter(f"choose from 0 to {seats[-1]}.", param_hint="--seat")
            yield f"{game.name}, match {record.match_id}: {_knowledge_of(viewer)}."
            yield ""
        try:
            if scene.seen.at.date() != day:
                day = scene.seen.at.date()
                yield f"{day}, with times in {scene.seen.at.tzname()}"
            yield from _entry_lines(scene)
            if version == to or (version == record.version and record.view is not None):
                yield from _table_lines(record, scene, viewer)
        except Exception as error:  # A forged effect can make a game's wording raise anything.
            raise DamagedLog(version, "can't be put into words") from error
        if version == to:
            break
    if annexes := list(annex_lines(record)):
        yield from ("", *annexes)
    if record.is_voided:
        yield "The result is VOIDED."


def _knowledge_of(viewer: Viewer) -> str:
    if viewer.sees_all:
        return "the whole truth"
    return "what a spectator knew" if viewer.seat is None else f"what seat {viewer.seat} knew"


def _entry_lines(scene: Scene) -> list[str]:
    seen, setup = scene.seen, scene.match.setup
    told = [effect for effect in seen.effects if not effect.is_technical]
    if not told and seen.move is None:
        return []
    return narrate(
        seen.version,
        seen.by,
        ((effect.describe(setup), effect.rule) for effect in told),
        seat_name=None if seen.seat is None else setup.name(seen.seat),
        move=None if seen.move is None else seen.move.label(setup),
        at=seen.at,
    )


def _table_lines(record: Record, scene: Scene, viewer: Viewer) -> Iterator[str]:
    yield ""
    table = table_in(record, scene, viewer)
    if table is not None:
        yield f"The table after entry {scene.seen.version}: {table['summary']}"
        for name, value in table.items():
            if name not in ("type", "summary"):
                yield from _outlined(f"{name}:", value, "  ")
    elif record.view is not None and scene.seen.version != record.version:
        yield f"Until the match is over, a record has only the latest table: --to {record.version}."
    else:
        yield "There is no table yet: play has not begun."


def _outlined(label: str, value: Any, indent: str) -> Iterator[str]:
    """On one line if it fits, else with a line for each part."""
    line = f"{indent}{label} {_inline(value)}"
    if len(line) <= _WIDTH or not isinstance(value, dict | list):
        yield line
        return
    yield indent + label
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    for name, part in parts:
        yield from _outlined(f"{name}:", part, indent + "  ")


def _inline(value: Any) -> str:
    match value:
        case {"digest": _, **others} if not others:
            return "(personal text)"
        case dict():
            return "{" + ", ".join(f"{name}: {_inline(part)}" for name, part in value.items()) + "}"
        case list():
            return "[" + ", ".join(map(_inline, value)) + "]"
        case bool():
            return "yes" if value else "no"
    return "none" if value is None else str(value)
