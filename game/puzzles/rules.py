"""The rules of the pipe puzzles."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from game.core.chance import Chance
from game.core.errors import Refused
from game.core.rules import Result, Rules, Watcher
from game.core.words import counted
from game.puzzles.actions import (
    LONGEST_CLOCK_S,
    Action,
    LayLevel,
    MovePiece,
    TurnPiece,
    parse_action,
)
from game.puzzles.board import Form, Mount, Pipe, Terrain
from game.puzzles.config import PuzzlesConfig, par_of
from game.puzzles.drawing import draw_board, read_board
from game.puzzles.generator import generate
from game.puzzles.state import (
    Event,
    LevelLaid,
    LevelSolved,
    PieceMoved,
    PieceTurned,
    Puzzle,
    PuzzleState,
    evolve,
)

GENERATED_TITLE = "Uncharted pipes"
GENERATED_TIP = "If you are stuck, work back from the destination."


class PuzzleRules(Rules[PuzzleState, Action, Puzzle, Event]):
    revision = 1
    outcome_types: ClassVar[Mapping[str, type]] = {"puzzle": Puzzle}
    event_types: ClassVar[Mapping[str, type]] = {
        "laid": LevelLaid,
        "turned": PieceTurned,
        "moved": PieceMoved,
        "solved": LevelSolved,
    }

    def __init__(self, config: PuzzlesConfig, seat_count: int = 1) -> None:
        self.config = config

    def initial(self) -> PuzzleState:
        return PuzzleState()

    def actor(self, state: PuzzleState) -> int | None:
        return 0 if state.puzzle and state.points is None else None

    def choices(self, state: PuzzleState) -> Sequence[Action]:
        if state.puzzle is None:
            return [LayLevel()]
        choices: list[Action] = []
        empty = state.board.empty_cells()
        for cell, piece in state.board.pipes().items():
            if piece.mount is not Mount.FIXED and piece.form is not Form.CROSSING:
                choices += [
                    TurnPiece(cell, clockwise, state.clock_s) for clockwise in (True, False)
                ]
            if piece.mount is Mount.MOVABLE:
                choices += [MovePiece(cell, to, state.clock_s) for to in empty]
        return choices

    def check(self, state: PuzzleState, action: Action) -> None:
        if state.points is not None:
            raise Refused("game-over", "The level is solved.")
        if isinstance(action, LayLevel):
            if state.puzzle:
                raise Refused("set-up-once", "The level is set up already.")
            return
        if not state.clock_s <= action.clock_s <= LONGEST_CLOCK_S:
            raise Refused("time-runs-forward", "A move cannot be earlier than the one before it.")
        piece = state.board[action.cell]
        if not isinstance(piece, Pipe):
            raise Refused("only-pipes-move", "Only a pipe can be turned or moved.")
        if piece.mount is Mount.FIXED:
            raise Refused("fixed-pieces-stay", "That piece is fixed.")
        if isinstance(action, TurnPiece):
            if piece.form is Form.CROSSING:
                raise Refused("crossings-need-no-turn", "A crossing is the same every way round.")
        elif piece.mount is not Mount.MOVABLE:
            raise Refused("only-movable-pieces-move", "That piece cannot leave its cell.")
        elif state.board[action.to] is not Terrain.EMPTY:
            raise Refused("move-to-an-empty-cell", "A piece can move only to an empty cell.")

    def resolve(
        self, state: PuzzleState, action: Action, chance: Chance, watch: Watcher | None = None
    ) -> Puzzle | None:
        if not isinstance(action, LayLevel):
            return None
        number, levels = self.config.level, self.config.levels
        if number <= len(levels):
            level = levels[number - 1]
            title, tip = level.title, level.tip
            board, par = read_board(level.grid), par_of(level.grid)
        else:
            title, tip = GENERATED_TITLE, GENERATED_TIP
            board, par = generate(self.config.generated, number - len(levels) - 1, chance)
        par_s = par * self.config.points.par_seconds_a_move
        return Puzzle(number, title, tip, draw_board(board), par, par_s)

    def judge(self, state: PuzzleState, action: Action, outcome: Puzzle | None) -> Sequence[Event]:
        event: Event
        if isinstance(action, LayLevel):
            return [LevelLaid(outcome)] if outcome else []
        if isinstance(action, TurnPiece):
            event = PieceTurned(action.cell, action.quarters, action.clock_s)
        else:
            event = PieceMoved(action.cell, action.to, action.clock_s)
        after = evolve(state, event)
        if after.puzzle and after.board.flow().arrives:
            return [event, LevelSolved(self.points(after.puzzle, after.moves, after.clock_s))]
        return [event]

    def points(self, puzzle: Puzzle, moves: int, clock_s: int) -> int:
        """What a solution earns. Each bonus is whole up to par, and beyond it shrinks."""
        awards = self.config.points
        for_moves = awards.moves * puzzle.par_moves // max(moves, puzzle.par_moves)
        for_time = awards.time * puzzle.par_s // max(clock_s, puzzle.par_s)
        return awards.solved + for_moves + for_time

    def evolve(self, state: PuzzleState, event: Event) -> PuzzleState:
        return evolve(state, event)

    def result(self, state: PuzzleState) -> Result | None:
        return None if state.points is None else Result(winners=(0,), scores=(state.points,))

    def parse_action(self, text: str) -> Action:
        return parse_action(text)

    def describe(
        self, state: PuzzleState, action: Action, events: Sequence[Event], names: Sequence[str]
    ) -> str:
        return " ".join(_sentence(state, event, names[0]) for event in events)


def _sentence(state: PuzzleState, event: Event, name: str) -> str:
    match event:
        case LevelLaid(puzzle):
            return f"Level {puzzle.number}: {puzzle.title}."
        case PieceTurned(cell, quarters):
            return f"{name} turns {cell} to the {'right' if quarters > 0 else 'left'}."
        case PieceMoved(cell, to):
            return f"{name} moves {cell} to {to}."
        case LevelSolved(points):
            moves = counted(state.moves + 1, "move")
            return f"The water gets through after {moves}, for {counted(points, 'point')}."
