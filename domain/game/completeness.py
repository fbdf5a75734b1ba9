"""The methods that a game's moves and effects must supply, which Python does not check."""

from domain.game.interface import AnyGame
from domain.game.vocabulary import Effect, Move

MOVE_METHODS = ("notation", "label", "audience")
EFFECT_METHODS = ("describe", "audience")


def missing_methods(game: AnyGame) -> list[str]:
    """The methods that a game's moves and effects lack, each as `Class.method`."""
    required = ((game.move_types, Move, MOVE_METHODS), (game.effect_types, Effect, EFFECT_METHODS))
    return [
        f"{kind.__name__}.{name}"
        for kinds, base, names in required
        for kind in kinds
        for name in names
        if getattr(kind, name) is getattr(base, name)
    ]
