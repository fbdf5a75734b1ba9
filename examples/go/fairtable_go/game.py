from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from random import Random

import fairtable as ft
from fairtable_go import pieces as go
from fairtable_go.board import BLACK, EMPTY, WHITE, area, broken_rule, captives, marked

Setup = ft.Setup[go.GoEdition]
Turn = ft.Turn[go.GoEdition, go.State]

_OBJECTIONS = {
    "GO-1": "On your turn, place a stone on an empty point or pass.",
    "GO-2": "That stone would be captured at once.",
    "GO-3": "That would bring back the last position. Play elsewhere first.",
}


@cache
def names(size: int) -> tuple[str, ...]:
    """Each point's name. By custom, no column is called I."""
    columns = "ABCDEFGHJKLMNOPQRST"[:size]
    return tuple(f"{column}{row}" for row in range(size, 0, -1) for column in columns)


def stone_of(state: go.State, seat: int) -> str:
    return BLACK if seat == state.black else WHITE


def rule_against(state: go.State, seat: int, point: int) -> str | None:
    return broken_rule(state.board, point, stone_of(state, seat), next(iter(state.earlier), None))


class Go(ft.Game[go.GoEdition, go.State]):
    id = "go"
    name = "Go"
    prefix = "Go"
    rule_ids = ("GO-1", "GO-2", "GO-3", "GO-4", "GO-5")
    min_seats = max_seats = 2
    edition_type = go.GoEdition
    standard_edition_file = files("fairtable_go") / "standard.json"
    drawing_folder = files("fairtable_go") / "drawing"
    options_type = go.GoOptions
    state_type = go.State
    table_type = go.GoTable
    table_is_public = True
    move_types = (go.Place, go.Pass, go.Undo, go.Allow)
    effect_types = (go.Began, go.Placed, go.Passed, go.Asked, go.TakenBack)

    def initial_state(self, setup: Setup) -> go.State:
        return go.State(EMPTY * setup.options.size**2)

    def begin(self, turn: Turn) -> None:
        turn.emit(go.Began(turn.first_seat(), rule="GO-1"))

    def awaited(self, state: go.State) -> list[int]:
        return [state.mover] if state.passes < 2 and state.turns < 3 * len(state.board) else []

    def legal_moves(self, setup: Setup, state: go.State, seat: int) -> list[ft.Move]:
        points = enumerate(names(setup.options.size))
        stones = [go.Place(name) for point, name in points if not rule_against(state, seat, point)]
        return [*stones, go.Pass(), *[go.Allow()] * state.is_asked]

    def optional_moves(self, setup: Setup, state: go.State, seat: int) -> list[ft.Move]:
        return [go.Undo()] if state.may_ask else []

    def objection(self, setup: Setup, state: go.State, seat: int, notation: str) -> ft.Objection:
        points, rule = names(setup.options.size), "GO-1"
        if seat == state.mover and notation in points:
            rule = rule_against(state, seat, points.index(notation)) or rule
        return ft.Objection(rule, _OBJECTIONS[rule])

    def play(self, turn: Turn, seat: int, move: ft.Move) -> None:
        state, points = turn.state, names(turn.setup.options.size)
        match move:
            case go.Place(name):
                taken = sorted(captives(state.board, points.index(name), stone_of(state, seat)))
                captured = tuple(points[point] for point in taken)
                turn.emit(go.Placed(seat, name, captured, rule="GO-2" if taken else "GO-1"))
            case go.Pass():
                turn.emit(go.Passed(seat, rule="GO-4"))
            case go.Undo():
                turn.emit(go.Asked(seat, rule="GO-5"))
            case go.Allow():
                turn.emit(go.TakenBack(seat, rule="GO-5"))

    def apply(self, setup: Setup, state: go.State, effect: ft.Effect) -> go.State:
        after = go.State(state.board, (), state.black, 1 - state.mover, state.turns + 1)
        match effect:
            case go.Began(seat):
                return ft.replace(state, black=seat, mover=seat)
            case go.Asked():
                return ft.replace(state, may_ask=False, is_asked=True)
            case go.Passed():
                return ft.replace(after, passes=state.passes + 1)
            case go.Placed(seat, name, captured):
                index = names(setup.options.size).index
                board = marked(state.board, {index(name)}, stone_of(state, seat))
                board = marked(board, set(map(index, captured)), EMPTY)
                earlier = (state.board, *state.earlier[:1])
                return ft.replace(after, board=board, earlier=earlier, may_ask=True)
        return ft.replace(after, board=state.earlier[0], earlier=state.earlier[1:])

    def table(self, setup: Setup, state: go.State, viewer: ft.Viewer) -> go.GoTable:
        size, colour = setup.options.size, "Black" if state.mover == state.black else "White"
        rows = tuple(state.board[start : start + size] for start in range(0, size**2, size))
        summary = f"{colour} is to play." if self.awaited(state) else "The game is over."
        return go.GoTable(rows, state.black, summary=summary)

    def scores(self, setup: Setup, state: go.State) -> list[int]:
        """Until the end, only the stones count."""
        count = str.count if self.awaited(state) else area
        stones = [stone_of(state, seat) for seat in setup.seats]
        return [count(state.board, one) + setup.edition.komi * (one == WHITE) for one in stones]

    def bot_move(
        self, setup: Setup, seat: int, table: ft.Table, moves: Sequence[ft.Move], rng: Random
    ) -> ft.Move:
        """Allows every takeback, and plays at random until half the board is taken."""
        if go.Allow() in moves:
            return go.Allow()
        return rng.choice(moves) if len(moves) > setup.options.size**2 // 2 else go.Pass()
