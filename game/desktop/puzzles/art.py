"""Flat pictures of pieces and boards, for the key, the list of levels and the reference."""

import numpy as np
from numpy.typing import ArrayLike

from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.pipes.palette import NAVY, PLAYER_PLUM, SHOP_BLUE, TILE
from game.desktop.pipes.paths import segment_path
from game.desktop.puzzles import piece_meshes
from game.desktop.render.canvas import XY, Canvas, arc
from game.puzzles.board import (
    Channel,
    Content,
    Destination,
    Form,
    Mount,
    Pipe,
    PuzzleBoard,
    Side,
    Source,
    Terrain,
)
from game.puzzles.drawing import read_board

PAPER = "#d4d5b9"

# In smaller cells than this, only the pipes can be made out.
_LEAST_DETAILED_SIDE = 24
_PLATES = {Mount.TURNS: TILE, Mount.FIXED: piece_meshes.BOLTED, Mount.MOVABLE: piece_meshes.PALLET}
_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))
_BOULDER = ((-0.4, 0.3), (-0.34, -0.1), (-0.05, -0.36), (0.3, -0.24), (0.42, 0.12), (0.26, 0.34))
_FLAG = ((-0.1, 0.2), (-0.1, -0.22), (0.2, -0.1), (-0.04, 0.02), (-0.04, 0.2))
_COVER = """
S>  ─   ┐   #   ┌>  ─*  ┐
┌   ─!  ┼   ─   ┘   ┌   ┘
└   ─   ┘   .   #   └   D<
"""


class Brush:
    """Paints in one cell, in lengths that are shares of its side, from its centre."""

    def __init__(self, canvas: Canvas, centre: XY, side: float) -> None:
        self._canvas, self._centre, self._side = canvas, np.array(centre), side
        self._is_detailed = side >= _LEAST_DETAILED_SIDE

    def content(self, content: Content, wet: frozenset[Side] = frozenset()) -> None:
        """`wet` are the sides through which water passes."""
        match content:
            case Source(opening):
                self._end(SHOP_BLUE, opening, is_wet=True)
                self._shape([(0, -0.22), *arc(0, 0.05, 0.13, -30, 210)], "#ffffff")
            case Destination(opening):
                self._end(PLAYER_PLUM, opening, opening in wet)
                self._shape(_FLAG, "#ffffff")
            case Terrain.BLOCKED:
                self._shape(_BOULDER, piece_meshes.ROCKS[2])
                self._shape(np.array(_BOULDER) * 0.62 - 0.06, piece_meshes.ROCKS[1])
            case Terrain.EMPTY:
                self._plate("#8f947a55")
            case Pipe():
                self._mount(content)
                for channel in content.channels:
                    self._pipe(channel, channel[0] in wet, content.one_way)

    def _mount(self, piece: Pipe) -> None:
        self._plate(_PLATES[piece.mount])
        if not self._is_detailed:
            return
        if piece.mount is Mount.TURNS and piece.form is not Form.CROSSING:
            self._dot(0, 0, 0.43, "#6c7f96")
            self._dot(0, 0, 0.4, piece_meshes.TURNTABLE)
        for x, y in _CORNERS:
            if piece.mount is Mount.FIXED:
                self._dot(x * 0.33, y * 0.33, 0.1, piece_meshes.STEEL)
            elif piece.mount is Mount.MOVABLE:
                self._shape(np.array([(0.4, 0.4), (0.2, 0.4), (0.4, 0.2)]) * (x, y), NAVY)

    def _pipe(self, channel: Channel, is_wet: bool, has_arrow: bool) -> None:
        path, colour = segment_path(*channel), piece_meshes.WATER if is_wet else piece_meshes.STEEL
        strokes = [(0.14, theme.mix(colour, theme.INK, 0.6)), (0.11, colour), (0.03, "#ffffff70")]
        along = np.gradient(path, axis=0)
        along /= np.linalg.norm(along, axis=1, keepdims=True)
        across = along[:, ::-1] * (1, -1)
        for width, ink in strokes if self._is_detailed else strokes[1:2]:
            self._shape(np.concatenate([path + across * width, (path - across * width)[::-1]]), ink)
        if has_arrow:
            middle = len(path) // 2
            self._dot(path[middle, 0], path[middle, 1], 0.24, piece_meshes.ARROW)
            turn = np.array([along[middle], across[middle]])
            self._shape(
                path[middle] + np.array(piece_meshes.ARROW_OUTLINE) @ turn * 0.19, "#ffffff"
            )

    def _end(self, plate: str, opening: Side, is_wet: bool) -> None:
        self._plate(plate)
        east, north, _ = piece_meshes.port(opening, 0.37)
        stub = np.array(_CORNERS) * 0.13 + (east, -north)
        self._shape(stub, piece_meshes.WATER if is_wet else piece_meshes.STEEL)
        self._dot(0, 0, 0.37, piece_meshes.ENAMEL)
        self._dot(0, 0, 0.31, piece_meshes.WATER if is_wet else "#39485a")

    def _plate(self, colour: str) -> None:
        (x, y), side = self._centre, self._side * 0.95
        self._canvas.box(Rect.around(x, y, side, side), colour, side * 0.1)

    def _dot(self, x: float, y: float, radius: float, colour: str) -> None:
        x, y = self._centre + np.array([x, y]) * self._side
        self._canvas.dot(x, y, radius * self._side, colour)

    def _shape(self, outline: ArrayLike, colour: str) -> None:
        points = self._centre + np.asarray(outline) * self._side
        self._canvas.polygon([(x, y) for x, y in points], colour)


def draw_board(canvas: Canvas, board: PuzzleBoard, room: Rect, largest_side: float) -> None:
    columns, rows = len(board.rows[0]), len(board.rows)
    side = min(largest_side, room.width / columns, room.height / rows)
    area, flow = Rect.around(*room.centre, columns * side, rows * side), board.flow()
    for cell, content in board.contents():
        wet = {end for s in flow.wet if s.cell == cell for end in (s.inlet, s.outlet)}
        if isinstance(content, Destination) and flow.arrives:
            wet = {content.opening}
        centre = area.x + (cell.column + 0.5) * side, area.y + (cell.row + 0.5) * side
        Brush(canvas, centre, side).content(content, frozenset(wet))


def paint_content(canvas: Canvas, content: Content) -> None:
    if isinstance(content, Terrain):
        canvas.box(Rect(0, 0, canvas.width, canvas.height).inset(1), PAPER, 4)
    Brush(canvas, (canvas.width / 2, canvas.height / 2), canvas.width).content(content)


def paint_grid(canvas: Canvas, grid: str, largest_side: float = 56) -> None:
    whole = Rect(0, 0, canvas.width, canvas.height)
    canvas.box(whole, PAPER, 9)
    draw_board(canvas, read_board(grid), whole.inset(6), largest_side)


def paint_cover(canvas: Canvas) -> None:
    paint_grid(canvas, _COVER)
