"""Adds a field and a command to the log, as a later change would, and reports what comes of it.

It runs as a program, since the additions must be there before the decoders are built.
"""

import json
import sys
from random import Random

from msgspec import UNSET, UnsetType

from domain.match import commands as cmd
from domain.values.formats import new_in_format_2

if __name__ == "__main__":

    class CreateMatch(cmd.CreateMatch, frozen=True):
        colour: str | UnsetType = UNSET

    @new_in_format_2
    class Wave(cmd.BaseCommand, frozen=True):
        pass

    others = (kind for kind in cmd.Command.__args__ if kind is not cmd.CreateMatch)
    cmd.Command = CreateMatch | Wave
    for kind in others:
        cmd.Command |= kind
    cmd.CreateMatch = CreateMatch

    from domain.game.catalogue import installed_games
    from domain.match import deciding
    from domain.record import read_record, record_schema, verify_record
    from domain.streams.topics import encode_event
    from domain.testing.local_match import LocalMatch, numbered_seed, player_in
    from tests.domain.record.matches import record_of
    from tests.fixtures import RELEASES

    deciding._HANDLERS[Wave] = lambda draft, command: None

    def is_sound(content):
        return verify_record(read_record(content), installed_games()).ok

    def played(*commands, **options):
        local = LocalMatch(installed_games().latest("glamour"), 2, numbered_seed(1), **options)
        for command in commands:
            local.ask(command, player_in(0))
        document = record_of(local.fill().play_out(Random(1)))
        return {
            "stored": [encode_event(link).decode() for link in local.links],
            "record": document,
            "sound": is_sound(json.dumps(document).encode()),
        }

    old = [path for release in RELEASES for path in release.glob("*.record.json")]
    report = {
        "old": [is_sound(path.read_bytes()) for path in old],
        "plain": played(),
        "field": played(colour="red"),
        "command": played(Wave()),
        "schemas": [record_schema(1), record_schema(2)],
    }
    json.dump(report, sys.stdout)
