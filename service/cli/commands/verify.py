"""`fairtable verify`."""

import json
import os
import re
from collections.abc import Iterator
from itertools import groupby

import click
import msgspec
from fairtable_proofs.record.receipts import FLAW_OF_OUTCOME, ReceiptOutcome
from fairtable_proofs.record.trust import SeatKey
from fairtable_proofs.values import is_hex
from tqdm import tqdm

from domain.audit import Flaw
from domain.game.catalogue import installed_games
from domain.record import (
    Record,
    Unreadable,
    Verification,
    read_copy,
    read_receipt,
    read_receipts,
    verify_record,
)
from domain.record.reading import Copy, Receipt
from service.cli.narration import annex_lines, forfeit_lines, show
from service.cli.pinned_keys import pinned_keys
from service.cli.record_lines import Lines, record_or_lines
from service.cli.user_file import CannotRead, read_file

_SIGNER_UNKNOWN = 3
_PINNING = "Give the server's URL with --jwks"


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
        show(_report(copy, result))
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
            advice = "Their key is revoked, so export them again" if keys else _PINNING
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


def _report(copy: Copy, result: Verification) -> Iterator[str]:
    record = copy.record
    yield _headline(record, result)
    for finding in result.findings:
        yield f"  - {finding.message} [{finding.code}]"
    yield from _copy_lines(copy, result)
    yield ""
    yield (
        f"Match {result.match_id}: {result.game_id}, rules version {result.rules_version}, "
        f"{result.status.lower()}, {result.entries} entries."
    )
    if result.standings:
        places = (f"{s.place}. seat {s.seat} (score {s.score})" for s in result.standings)
        caveat = " (VOIDED)" if result.voided else "" if result.ok else " (as claimed)"
        yield f"Result{caveat}: {', '.join(places)}."
    if result.key_id is not None:
        source = "which you pinned" if result.key_pinned else "which came from the record"
        if result.signer_known and not result.key_pinned:
            source = "which signed a receipt of yours too"
        yield f"Signed by the key {result.key_id}, {source}."
    yield from forfeit_lines(record)
    yield from annex_lines(record)
    yield from _receipt_lines(result)
    if result.proves:
        yield ""
        yield "Who answers for what:"
        yield from (f"  - {sentence}" for sentence in result.proves)
    if result.not_checked:
        yield ""
        yield "Not checked:"
        yield from (f"  - {gap}" for gap in result.not_checked)


def _headline(record: Record, result: Verification) -> str:
    if result.findings:
        count = len(result.findings)
        return f"NOT SOUND: {count} finding{'' if count == 1 else 's'}."
    if result.key_pinned and not result.signer_known:
        return (
            "SIGNER UNKNOWN: the record's key is revoked, so its thief could have made it. "
            "Fetch the record again."
        )
    if not result.signer_known:
        return (
            "SIGNER UNKNOWN: the record agrees with itself, but anyone could have made it. "
            f"{_PINNING}, or a receipt under the same key with --receipt."
        )
    headline = "SOUND: the signature, chain, seed, draws, moves, effects and standings all hold."
    if record.view is not None:
        headline = "SOUND SO FAR: the signature and the chain hold. The match is not over."
    if any(check.outcome is ReceiptOutcome.LOST_IN_RESTORE for check in result.receipts):
        headline += " But entries that you hold receipts for were lost."
    return f"{headline} A referee voided the result." if result.voided else headline


def _copy_lines(copy: Copy, result: Verification) -> Iterator[str]:
    """Tells a damaged copy from a record that was signed as it is."""
    if copy.mended:
        yield f"A tool {copy.mended}. That was undone, which gave back the record that was signed."
    if any(finding.code == Flaw.BAD_SIGNATURE for finding in result.findings):
        yield (
            "This copy is not what the server signed: it was damaged or altered on its way. The "
            "findings say nothing against the server. Fetch the record again."
        )
    elif result.findings and result.key_id is not None:
        yield "This is no damaged copy: the record was signed just as it is."
        if not (result.signer_known or result.key_pinned):
            yield f"Its signer is unknown, so it may not be the server's. {_PINNING}."


def _receipt_lines(result: Verification) -> Iterator[str]:
    for outcome, run in groupby(result.receipts, lambda check: check.outcome):
        first, *others = run
        if outcome not in FLAW_OF_OUTCOME:
            more = (
                f" Likewise {len(others)} more, up to entry {others[-1].version}." if others else ""
            )
            yield first.message + more
