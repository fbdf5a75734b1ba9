"""What a game says of itself, checked before any match is played."""

import re

from domain.game.interface import AnyGame
from domain.game.vocabulary import Edition
from domain.match.outline import MOST_SEATS
from domain.testing.conformance.api_types import check_api_types
from domain.testing.conformance.failure import require
from domain.testing.conformance.options import check_options_type


def check_declarations(game: AnyGame, edition: Edition) -> None:
    require(
        re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", game.id),
        "`id` must be lower-case letters and digits, in words joined by hyphens",
    )
    require(game.name.strip(), "`name` is empty")
    require(re.fullmatch(r"[A-Z][A-Za-z0-9]*", game.prefix), "`prefix` must be in CamelCase")
    require(game.rules_version >= 1, "`rules_version` counts from 1")
    require(
        0 < len(set(game.rule_ids)) == len(game.rule_ids), "`rule_ids` must name each rule once"
    )
    require(
        1 <= game.min_seats <= game.max_seats <= MOST_SEATS,
        f"`min_seats` to `max_seats` must lie within 1 to {MOST_SEATS}",
    )
    keys = {character.key for character in game.characters if character.key}
    require(
        not game.characters or game.max_seats <= len(keys) == len(game.characters),
        "`characters` must be empty, or hold at least `max_seats` with different keys",
    )
    require(edition.game == game.id, f"the edition is for the game {edition.game!r}")
    faults = [f"{fault.place}: {fault.problem}" for fault in game.edition_faults(edition)]
    require(not faults, f"the edition has faults: {'; '.join(faults)}")
    check_options_type(game)
    check_api_types(game)
