"""A plug-in whose rules never return for as long as a certain file exists."""

import sys

from tests.domain.match.bids import Bids


class Loops(Bids):
    bug = None

    def play(self, turn, seat, move):
        while self.bug and self.bug.exists():
            pass
        super().play(turn, seat, move)


GAME = Loops()


def bug_in(folder):
    return folder / "bug"


def package_in(folder):
    metadata = folder / "loops-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: loops\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text(f"[fairtable.games]\nbids = {__name__}:GAME\n")


def install_from(folder):
    """For this process."""
    sys.path.append(str(folder))
    Loops.bug = bug_in(folder)
