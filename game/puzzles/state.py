"""A puzzle at one moment, and the events that change it. The events are a file format."""

from dataclasses import dataclass, replace

from game.puzzles.board import Cell, Pipe, PuzzleBoard, Terrain, WetSegment
from game.puzzles.drawing import read_board


@dataclass(frozen=True)
class Puzzle:
    """A level as it starts."""

    number: int
    title: str
    tip: str
    grid: str
    par_moves: int  # No solution has fewer.
    par_s: int


@dataclass(frozen=True)
class PuzzleState:
    puzzle: Puzzle | None = None  # None until the level is laid.
    board: PuzzleBoard = PuzzleBoard(())  # noqa: RUF009 (a board is frozen)
    moves: int = 0
    clock_s: int = 0  # When the last move was made.
    points: int | None = None  # Once solved.

    @property
    def wet(self) -> tuple[WetSegment, ...]:
        """The channels that hold water, from the source onwards."""
        return self.board.flow().wet if self.puzzle else ()


@dataclass(frozen=True)
class LevelLaid:
    puzzle: Puzzle


@dataclass(frozen=True)
class PieceTurned:
    cell: Cell
    quarters: int  # Clockwise.
    clock_s: int


@dataclass(frozen=True)
class PieceMoved:
    cell: Cell
    to: Cell
    clock_s: int


@dataclass(frozen=True)
class LevelSolved:
    points: int


Event = LevelLaid | PieceTurned | PieceMoved | LevelSolved


def evolve(state: PuzzleState, event: Event) -> PuzzleState:
    if isinstance(event, LevelLaid):
        return PuzzleState(event.puzzle, read_board(event.puzzle.grid))
    if isinstance(event, LevelSolved):
        return replace(state, points=event.points)
    piece = state.board[event.cell]
    if not isinstance(piece, Pipe):
        raise ValueError("there is no pipe in that cell")
    if isinstance(event, PieceTurned):
        board = state.board.holding(event.cell, piece.turned(event.quarters))
    else:
        board = state.board.holding(event.cell, Terrain.EMPTY).holding(event.to, piece)
    return replace(state, board=board, moves=state.moves + 1, clock_s=event.clock_s)
