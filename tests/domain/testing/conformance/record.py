"""Writes new playthroughs: `python -m tests.domain.testing.conformance.record GAME...`."""

import sys
from pathlib import Path

from domain.game.catalogue import installed_games
from fairtable.conformance import record_playthroughs


def playthrough_file(game):
    return Path(__file__).parent / "playthroughs" / f"{game.id}.v{game.rules_version}.jsonl"


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    for game in map(installed_games().latest, sys.argv[1:]):
        playthrough_file(game).write_bytes(record_playthroughs(game))
        print(f"Wrote {playthrough_file(game)}")
