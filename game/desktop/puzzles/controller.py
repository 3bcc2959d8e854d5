"""Turns the pointer and the keys into moves. Whether one is legal, only the rules say."""

from collections.abc import Callable

from game.desktop.common.inputs import Click, Drag, Drop, Hover, Input, Key, Leave
from game.puzzles.actions import MovePiece, TurnPiece
from game.puzzles.board import Cell, Mount, Pipe, PuzzleBoard, Side, Terrain

# Takes a point of the screen; gives columns and rows from the centre of cell A1.
Locator = Callable[[float, float], tuple[float, float]]

_ARROWS = {
    "arrow_up": Side.NORTH,
    "arrow_right": Side.EAST,
    "arrow_down": Side.SOUTH,
    "arrow_left": Side.WEST,
}
_IS_CLOCKWISE = {"q": False, "e": True}


def cell_at(board: PuzzleBoard, point: tuple[float, float]) -> Cell | None:
    cell = Cell(round(point[0]), round(point[1]))
    return cell if board.has(cell) else None


def is_movable(board: PuzzleBoard, cell: Cell | None) -> bool:
    content = board[cell] if cell else None
    return isinstance(content, Pipe) and content.mount is Mount.MOVABLE


class Hand:
    """The cell that the player points at, and the movable piece that they have picked up."""

    def __init__(self, locate: Locator) -> None:
        self._locate = locate
        self.cursor: Cell | None = None
        self.held: Cell | None = None
        # Where on the grid the held piece is being dragged.
        self.dragged_to: tuple[float, float] | None = None

    def let_go(self) -> None:
        self.held = self.dragged_to = None

    def handle(self, event: Input, board: PuzzleBoard) -> TurnPiece | MovePiece | None:
        """The move that the event asks for, if any. Its clock is the table's to fill in."""
        match event:
            case Hover(x, y):
                self.cursor = cell_at(board, self._locate(x, y))
            case Leave():
                self.cursor = self.dragged_to = None
            case Click(x, y, "left" | "right" as button):
                self.cursor = cell_at(board, self._locate(x, y))
                return self._press(board) if button == "left" else self._turn(clockwise=False)
            case Drag(button="left"):
                self._drag(event, board)
            case Drop() if self.dragged_to:
                return self._put_down()
            case Key():
                return self._key(event, board)
        return None

    def _key(self, key: Key, board: PuzzleBoard) -> TurnPiece | MovePiece | None:
        if key.name in _ARROWS:
            wanted = self.cursor.beside(_ARROWS[key.name]) if self.cursor else board.spring()[0]
            self.cursor = wanted if board.has(wanted) else self.cursor or Cell(0, 0)
        elif key.is_repeat:
            return None
        elif key.name in _IS_CLOCKWISE:
            return self._turn(_IS_CLOCKWISE[key.name])
        elif key.name in ("space", "enter"):
            return self._press(board)
        return None

    def _press(self, board: PuzzleBoard) -> TurnPiece | MovePiece | None:
        """The first press on a movable piece only picks it up, so that carrying it is one move."""
        cell = self.cursor
        if cell != self.held and is_movable(board, cell):
            self.held = cell
            return None
        if cell and board[cell] is Terrain.EMPTY:
            return self._put_down()
        return self._turn(clockwise=True)

    def _turn(self, clockwise: bool) -> TurnPiece | None:
        if self.cursor != self.held:
            self.let_go()
        return TurnPiece(self.cursor, clockwise) if self.cursor else None

    def _put_down(self) -> MovePiece | None:
        held, cell = self.held, self.cursor
        self.let_go()
        return MovePiece(held, cell) if held and cell and cell != held else None

    def _drag(self, drag: Drag, board: PuzzleBoard) -> None:
        start, point = cell_at(board, self._locate(*drag.start)), self._locate(drag.x, drag.y)
        self.cursor = cell_at(board, point)
        if is_movable(board, start):
            self.held, self.dragged_to = start, point
