"""The example partnership game, loaded from its folder for tests that need teams."""

import importlib
import sys

from tests import ROOT

FOLDER = ROOT / "examples" / "tandem"

sys.path.append(str(FOLDER))
TANDEM = importlib.import_module("fairtable_tandem").GAME
