"""`fairtable verify`."""

import json
import os
import re

import click
import msgspec
from fairtable_proofs.record.trust import SeatKey
from fairtable_proofs.values import is_hex
from tqdm import tqdm

from domain.game.catalogue import installed_games
from domain.record import (
    Unreadable,
    read_copy,
    read_receipt,
    read_receipts,
    verify_record,
)
from domain.record.reading import Receipt
from service.cli.narration import show
from service.cli.pinned_keys import pinned_keys
from service.cli.record_lines import Lines, record_or_lines
from service.cli.user_file import CannotRead, read_file
from service.cli.verdict import PINNING, verdict_lines

_SIGNER_UNKNOWN = 3


def _seat_keys(
    _context: click.Context, _option: click.Parameter, given: tuple[str, ...]
) -> list[SeatKey]:
    keys = []
    for text in given:
        seat, equals, key = map(str.strip, text.lower().rpartition("="))
        if not is_hex(key, size=32) or (equals and not re.fullmatch("[0-9]{1,2}", seat)):
            raise click.BadParameter("give 64 hexadecimal digits, or SEAT= and then those.")
        keys.append(SeatKey(int(seat) if equals else None, key))
    return keys


@click.command(short_help="Check a match's record, offline.")
@click.argument("file")
@click.option(
    "--receipt",
    "receipts",
    multiple=True,
    metavar="JWS|FILE",
    help="A receipt that the record must agree with, or a file with one a line. Repeatable.",
)
@click.option(
    "--jwks",
    metavar="URL|FILE",
    help="Trust only this server's keys. Give its URL, or a saved /.well-known/jwks.json.",
)
@click.option(
    "--seat-key",
    "seat_keys",
    multiple=True,
    metavar="[SEAT=]KEY",
    callback=_seat_keys,
    help="A player's own public key in this match, which her seat must have. Repeatable.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON, for programs.")
def command(
    file: str, receipts: tuple[str, ...], jwks: str | None, seat_keys: list[SeatKey], as_json: bool
) -> None:
    """Check a match's record, with no database, and no network unless --jwks is a URL.

    Checks the chain, the signature, the seed against its commitment, every draw, every move,
    every effect, the standings, and the players' signatures and shares. FILE is the answer to
    /v1/matches/ID/record, of up to 16 MiB, or - for standard input. It may also be JSON Lines from
    `fairtable export`, of any size.

    Exits with 0 if the record is sound, 1 if there are findings, and 2 if it can't be read. Exits
    with 3 if its signer is unknown, as it is without --jwks or a receipt under the same key.
    """
    try:
        with record_or_lines(file) as content:
            if not isinstance(content, bytes):
                if receipts or seat_keys:
                    raise click.UsageError("--receipt and --seat-key need a file of one record.")
                click.get_current_context().exit(_verify_each(content, jwks, as_json))
            copy, keys = read_copy(content), None if jwks is None else pinned_keys(jwks)
            held = [receipt for argument in receipts for receipt in _receipts(argument)]
            result = verify_record(copy.record, installed_games(), held, keys, seat_keys)
    except CannotRead as error:
        if as_json:
            click.echo(json.dumps({"ok": False, "unreadable": error.message}))
        raise
    if as_json:  # All in ASCII, so that no control character gets through.
        report = msgspec.to_builtins(result) | {"mended": copy.mended}
        click.echo(json.dumps(report, indent=2).replace("\x7f", "\\u007f"))
    else:
        show(verdict_lines(copy, result))
    click.get_current_context().exit(0 if result.ok else 1 if result.findings else _SIGNER_UNKNOWN)


def _verify_each(lines: Lines, jwks: str | None, as_json: bool) -> int:
    """Tells of each record that is not sound, or with `as_json` of each. Returns the exit code."""
    keys, games = None if jwks is None else pinned_keys(jwks), installed_games()
    counts = {"sound": 0, "not sound": 0, "unreadable": 0, "of an unknown signer": 0}
    with tqdm(lines, unit="record", disable=None, delay=1, leave=False) as bar:
        for number, line in bar:
            try:
                result = verify_record(read_copy(line).record, games, [], keys)
            except Unreadable as error:
                outcome, told = "unreadable", [f"Line {number} can't be read: {error}."]
                plain = {"ok": False, "unreadable": told[0]}
            else:
                otherwise = "not sound" if result.findings else "of an unknown signer"
                outcome, plain = "sound" if result.ok else otherwise, msgspec.to_builtins(result)
                where = f"Line {number}, match {result.match_id}"
                told = [f"{where}: {one.message} [{one.code}]" for one in result.findings]
            counts[outcome] += 1
            if as_json:
                told = [json.dumps({"line": number, **plain}).replace("\x7f", "\\u007f")]
            if told:
                with bar.external_write_mode():
                    show(told)
    unknown = counts.pop("of an unknown signer")
    if not as_json:
        show([f"Records: {', '.join(f'{count} {what}' for what, count in counts.items())}."])
        if unknown:
            advice = "Their key is revoked, so export them again" if keys else PINNING
            show([f"SIGNER UNKNOWN: {unknown} more, which anyone could have made. {advice}."])
    if counts["not sound"] or counts["unreadable"]:
        return 1 if counts["not sound"] else 2
    return _SIGNER_UNKNOWN if unknown else 0


def _receipts(argument: str) -> list[Receipt]:
    # Every JWS begins with `{"` in base64. `Path.exists` would raise at so long a name.
    if os.path.exists(argument) or not argument.lstrip(' "').startswith("eyJ"):  # noqa: PTH110
        return read_file(argument, read_receipts)
    try:
        return [read_receipt(argument)]
    except Unreadable as error:
        raise CannotRead(f"The receipt {argument[:16]}…", error) from None
