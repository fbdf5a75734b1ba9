"""One random match, with the game's contract checked at every version."""

from collections.abc import Sequence
from random import Random

import msgspec
from fairtable_proofs.values import canonical_json

from domain.game.audience import SPECTATOR, WHOLE_TRUTH, Viewer
from domain.game.interface import AnyGame
from domain.game.open_moves import MOST_LEGAL_MOVES, read_open_move
from domain.game.options import OptionsText
from domain.game.vocabulary import Edition, Move, TextUse
from domain.match.aggregate import Match, Step, replay
from domain.match.bots import bot_move
from domain.match.commands import Play
from domain.match.deciding import advance, decide
from domain.match.effects import MatchEffect, SeatsAwaited
from domain.match.endings import places_fault
from domain.match.entry import Request
from domain.match.visible import see_entry, see_table
from domain.testing.conformance.failure import at, require
from domain.testing.conformance.script import open_moves, random_choice
from domain.testing.conformance.view import NONSENSE, answer_to
from domain.testing.local_match import LocalMatch, numbered_seed, player_in
from domain.values.errors import Code, Refusal
from domain.values.personal_text import PersonalText

_MOVES_TRIED = 36
"""Of a longer list, a sample of this size is played at each version."""
_ODD_NOTATIONS = (NONSENSE, "", " ", "-1", "9" * 30, "é\n² {0} %s")
_SOME_WORDS = PersonalText("0" * 64)


def check_play(
    game: AnyGame, edition: Edition, seats: int, seed: int, options: OptionsText
) -> None:
    rng = Random(seed)
    local = LocalMatch(game, seats, numbered_seed(seed), edition, options=options).fill()
    choices = []
    listed: dict[str, None] = {}
    while True:
        match = local.match
        with at(f"version {match.version}"):
            _check_step(local.steps[-1])
            if match.outline.is_over:
                break
            for wait in match.outline.waits:
                with at(f"seat {wait.seat}"):
                    listed |= dict.fromkeys(_check_listed_moves(local, wait.seat, rng))
            for seat in range(seats):
                with at(f"seat {seat}"):
                    _check_refusals(local, seat, list(listed), rng)
                    _check_optional_moves(local, seat, rng)
            choices.append(random_choice(match, rng))
            choices[-1].make(local)
    _check_places(local.match)

    for live, replayed in zip(local.steps, replay(local.blank, local.links), strict=True):
        require(
            live == replayed, f"version {live.match.version}: replay differs from the live match"
        )
    again = LocalMatch(game, seats, numbered_seed(seed), edition, options=options).fill()
    for choice in choices:
        _require_same_log(local, again)
        choice.make(again)
    _require_same_log(local, again)


def _require_same_log(local: LocalMatch, again: LocalMatch) -> None:
    version = again.match.version
    require(
        again.match.outline.hash == local.steps[version - 1].entry.link.hash,
        f"version {version}: the same seed and moves gave another log. Draw only by `turn.pick`",
    )


def _check_step(step: Step) -> None:
    match, game = step.match, step.match.game
    for effect in step.entry.body.effects:
        name = type(effect).__name__
        require(effect.describe(match.setup).strip(), f"{name} has an empty sentence")
        if not isinstance(effect, MatchEffect):
            require(type(effect) in game.effect_types, f"{name} is not in `effect_types`")
            require(effect.rule in game.rule_ids, f"{name} cites {effect.rule}, not in `rule_ids`")
    require(_survives_json(match.state, game.state_type), "the state does not survive JSON")
    for viewer in (SPECTATOR, WHOLE_TRUTH, *map(Viewer, match.setup.seats)):
        see_entry(step.entry, viewer)
        table = see_table(match, viewer)
        require(_survives_json(table, game.table_type), "the table is not as `table_type` declares")
        require(table and table.summary.strip(), "the table has an empty summary")
    scores = game.scores(match.setup, match.state)
    require(
        [type(score) for score in scores] == [int] * len(match.setup.seats),
        "`scores` must give one int for each seat",
    )
    awaited = [wait.seat for wait in match.outline.waits]
    require(
        awaited == [seat for seat in match.setup.seats if seat in awaited],
        f"`awaited` must name seats of the match, once each, not {awaited}",
    )
    hash(game.decision(match.state))
    game.private_texts(match.state)


def _survives_json(value: object, kind: type) -> bool:
    try:
        return bool(msgspec.json.decode(canonical_json(value), type=kind) == value)
    except (msgspec.ValidationError, TypeError):
        return False


def _check_listed_moves(local: LocalMatch, seat: int, rng: Random) -> list[str]:
    match = local.match
    moves = match.legal_moves(seat)
    notations = [move.notation for move in moves]
    require(moves, "it is awaited, but has no legal move")
    require(
        len(moves) <= MOST_LEGAL_MOVES,
        f"it has {len(moves)} legal moves, over {MOST_LEGAL_MOVES:,}. Use open moves",
    )
    _check_accepted(local, seat, moves, rng)
    _check_accepted(local, seat, list(dict.fromkeys(open_moves(match, seat, rng))), rng)
    chosen = bot_move(match, seat, rng)
    require(chosen in moves, "the bot chose a move that is not legal")
    require(
        chosen.text_use is not TextUse.REQUIRED, "the bot has no words, but its move needs some"
    )
    return notations


def _some(moves: Sequence[Move], rng: Random) -> Sequence[Move]:
    return moves if len(moves) <= _MOVES_TRIED else rng.sample(moves, _MOVES_TRIED)


def _check_accepted(local: LocalMatch, seat: int, moves: Sequence[Move], rng: Random) -> None:
    match, notations = local.match, [move.notation for move in moves]
    require(len(set(notations)) == len(moves), f"two moves share a notation: {notations}")
    for move in _some(moves, rng):
        with at(f"`{move.notation}`"):
            require(type(move) in match.game.move_types, "its class is not in `move_types`")
            require(move.notation.strip(), "its notation is empty")
            require(move.label(match.setup).strip(), "its label is empty")
            require(move.audience(seat).admits(Viewer(seat)), "it is hidden from its own mover")
            words = _SOME_WORDS if move.text_use is TextUse.REQUIRED else None
            refusal = answer_to(match, local.seed, seat, move.notation, words)
            require(refusal is None, f"it is listed, but was refused: {refusal}")


def _check_optional_moves(local: LocalMatch, seat: int, rng: Random) -> None:
    """An optional move must leave the awaited seats each move that they had, as it was."""
    match = local.match
    moves = match.optional_moves(seat)
    require(all(move.text_use is TextUse.NONE for move in moves), "an optional move takes words")
    _check_accepted(local, seat, moves, rng)
    for move in _some(moves, rng):
        after = advance(match, _request(local, seat, move), local.seed).match
        for awaited in (wait.seat for wait in match.outline.waits):
            offered = [*match.legal_moves(awaited), *open_moves(match, awaited, rng)]
            for other in _some(offered, rng):
                require(
                    _outcome(local, match, awaited, other)
                    == _outcome(local, after, awaited, other),
                    f"the optional move `{move.notation}` changes what seat {awaited}'s "
                    f"`{other.notation}` does",
                )


def _request(local: LocalMatch, seat: int, move: Move) -> Request:
    words = _SOME_WORDS if move.text_use is TextUse.REQUIRED else None
    return Request(Play(move.notation, words), local.now, player_in(seat))


def _outcome(local: LocalMatch, match: Match, seat: int, move: Move) -> object:
    """What a move would draw and cause, and who would be awaited or win. None if it is refused."""
    try:
        body = decide(match, _request(local, seat, move), local.seed)
    except Refusal:
        return None
    effects = [
        [wait.seat for wait in effect.waits] if isinstance(effect, SeatsAwaited) else effect
        for effect in body.effects
    ]
    return body.move, body.draws, effects


def _check_refusals(local: LocalMatch, seat: int, listed: list[str], rng: Random) -> None:
    """Tries moves that were legal at another time or for another seat, and mangled ones."""
    match = local.match
    legal = {move.notation for move in match.legal_moves(seat)}
    plausible, odd = rng.choice(listed), rng.choice(_ODD_NOTATIONS)
    mangled = f"{plausible.rpartition(' ')[0] or plausible} {odd}"
    expected = Code.ILLEGAL_MOVE if legal else Code.NOT_YOUR_TURN
    state = canonical_json(match.state)
    for notation in (plausible, odd, mangled, plausible.partition(" ")[0]):
        if notation in legal or _is_unlisted_move(match, seat, notation):
            continue
        with at(f"the wrong move {notation!r}"):
            refusal = answer_to(match, local.seed, seat, notation)
            require(refusal and refusal.code is expected, f"it must get {expected}")
            rule = refusal and refusal.rule
            require(rule in match.game.rule_ids, f"its objection cites {rule}, not in `rule_ids`")
    require(canonical_json(match.state) == state, "a refused move changed the state")


def _is_unlisted_move(match: Match, seat: int, notation: str) -> bool:
    if match.open_move_prompt(seat):
        return read_open_move(match.game, match.setup, match.state, seat, notation) is not None
    return any(move.notation == notation for move in match.optional_moves(seat))


def _check_places(match: Match) -> None:
    """Any side may have given up, and then the places go to the others."""
    sides = match.outline.sides
    without_one = [[side for side in sides if side != gone] for gone in sides]
    for left in filter(None, [sides, *without_one, sides[-1:]]):
        stayed = sorted(seat for side in left for seat in side)
        fault = places_fault(match.game.places(match.setup, match.state, stayed), left)
        require(fault is None, fault or "")
