"""The example plug-in, as a game that the page has no drawing for."""

import sys
from importlib import import_module
from unittest.mock import patch

from domain.game.catalogue import Catalogue, installed_games
from tests.stores.node import ROOT


def catalogue_with_cups():
    with patch.object(sys, "path", [str(ROOT / "examples" / "plugin"), *sys.path]):
        cups = import_module("fairtable_cups").GAME
    return Catalogue([*installed_games().every_version, cups])
