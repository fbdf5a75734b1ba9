"""The example plug-ins. Tandem brings a drawing, and Cups has none."""

import sys
from importlib import import_module
from unittest.mock import patch

from domain.game.catalogue import Catalogue, installed_games
from tests.stores.node import ROOT


def example_game(folder, package):
    with patch.object(sys, "path", [str(ROOT / "examples" / folder), *sys.path]):
        return import_module(package).GAME


def catalogue_with_cups(*more):
    cups = example_game("plugin", "fairtable_cups")
    return Catalogue([*installed_games().every_version, cups, *more])
