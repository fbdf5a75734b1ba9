"""The example of Go, loaded from its folder."""

import importlib
import sys

from tests import ROOT

sys.path.append(str(ROOT / "examples" / "go"))
GO = importlib.import_module("fairtable_go").GAME
