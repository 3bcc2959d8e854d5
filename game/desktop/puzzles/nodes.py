"""A puzzle's board and pieces as nodes of a stage, and the camera that fits them into a frame."""

import itertools
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from panda3d.core import NodePath

from game.desktop.common.camera import Camera
from game.desktop.common.rect import Rect
from game.desktop.pipes.palette import NAVY
from game.desktop.pipes.paths import TILE_HEIGHT
from game.desktop.puzzles import piece_meshes, water
from game.desktop.puzzles.animations import CellPose, PuzzleMoment
from game.desktop.render import meshes
from game.desktop.render.materials import SHADOW_MASK, Finish, Material, put
from game.desktop.render.stage import Lighting, Stage
from game.desktop.render.table_surface import put_table
from game.puzzles.board import Cell, Pipe, PuzzleBoard

CELL_MM = 70
BORDER_CELLS = 0.42
PITCH_DEG, FIELD_DEG = 69, 11
LARGEST_CELL = 190  # On the screen.

_BOARD_CELLS = 0.14
_PAPER, _PAPER_LINE = "#d4d5b9", "#b3b799"
_PIECE_FINISH = Finish(gloss=0.85, metal=0.3, glow=0.02)
_GROUND_FINISH = Finish(gloss=0.55, glow=0.02)
_LIGHTING = Lighting(
    towards_sun=(-0.5, -0.25, 0.83),
    sun=0.85,
    sky=0.52,
    fill=0.12,
    vignette=0.45,
    softness=0.09,
    occlusion_radius=14,
    pool_radius=1500,
    outside_pool=0.6,
)


class PuzzleNodes:
    def __init__(self) -> None:
        self.stage = Stage(_LIGHTING)
        put_table(self.stage.root, -_BOARD_CELLS * CELL_MM)
        # These two count in cells, from the centre of A1.
        self._grid = self.stage.root.attach_new_node("grid")
        self.overlay = self.stage.overlay.attach_new_node("grid")
        for node in (self._grid, self.overlay):
            node.set_scale(CELL_MM)
        self._ground = self._grid.attach_new_node("ground")
        self._water = self._grid.attach_new_node("water")
        self._pieces: dict[tuple[Cell, Pipe], NodePath] = {}
        self._size = 1, 1
        self._shown: object = None

    @property
    def camera(self) -> Camera:
        return self.stage.cameras[0]

    def lay(self, board: PuzzleBoard | None) -> None:
        """Builds all that never moves."""
        self._ground.get_children().detach()
        self.stage.changed()
        if board is None:
            return
        self._size = columns, rows = len(board.rows[0]), len(board.rows)
        _put_board(self._ground, columns, rows)
        fixtures = [
            mesh.moved(cell.column, -cell.row)
            for cell, content in board.contents()
            if (mesh := piece_meshes.ground_mesh(content, cell))
        ]
        put(self._ground, meshes.merged(fixtures), _GROUND_FINISH)
        centre = (columns - 1) / 2 * CELL_MM, (1 - rows) / 2 * CELL_MM, 0
        reach = (np.hypot(columns, rows) + 3) * CELL_MM
        self.stage.lighting = replace(_LIGHTING, centre=centre, reach=reach)

    def fit(self, window: Rect, room: Rect) -> None:
        """Shows the board as large as it fits in `room`, and the table all round it."""
        columns, rows = (cells + 2 * BORDER_CELLS for cells in self._size)
        slant = np.sin(np.radians(PITCH_DEG))
        # The near edge looks a little wider than the middle.
        cell = min(LARGEST_CELL, room.width / columns / 1.05, room.height / (rows * slant + 0.25))
        camera = Camera(window, (0, 0, 0), 1, 0, PITCH_DEG, FIELD_DEG)
        right, down = np.subtract(room.centre, window.centre) * CELL_MM / cell
        x, y, _ = self.stage.lighting.centre
        target = float(x - right), float(y + down / slant), 0.0
        distance = float(camera.focal_length * CELL_MM / cell)
        self.stage.cameras = (replace(camera, target=target, distance=distance),)

    def locate(self, x: float, y: float) -> tuple[float, float]:
        """Columns and rows from the centre of A1, under a point of the screen."""
        point = self.camera.point_at_height(x, y, 1.5 * TILE_HEIGHT * CELL_MM) or (-CELL_MM, 0, 0)
        return point[0] / CELL_MM, -point[1] / CELL_MM

    def on_screen(self, column: float, row: float, height: float = 0) -> tuple[float, float]:
        return self.camera.project(np.array([column, -row, height]) * CELL_MM)

    def show(self, moment: PuzzleMoment, poses: Mapping[Cell, CellPose]) -> None:
        """`poses` are of the pieces that are not at rest in their cells."""
        board = moment.state.board
        shown = board, moment.reach, moment.basin_share, poses
        if shown == self._shown:
            return
        self._shown = shown
        wanted = set(board.pipes().items())
        for key in self._pieces.keys() - wanted:
            self._pieces.pop(key).remove_node()
        for cell, piece in wanted - self._pieces.keys():
            self._pieces[cell, piece] = put(
                self._grid, piece_meshes.piece_mesh(piece), _PIECE_FINISH
            )
        for (cell, _), node in self._pieces.items():
            column, row, height, quarters = poses.get(cell, CellPose(*cell))
            node.set_pos_hpr((column, -row, height), (-90 * quarters, 0, 0))
        self._water.get_children().detach()
        if board.rows:
            water.put_water(self._water, board, moment.reach, moment.basin_share)
        self.stage.changed()


def _put_board(parent: NodePath, columns: int, rows: int) -> None:
    def sheet(border: float, top: float, radius: float, colour: str) -> meshes.Mesh:
        size = columns + 2 * border, rows + 2 * border
        slab = meshes.slab(*size, _BOARD_CELLS + top, radius, 0.025)
        return slab.moved((columns - 1) / 2, (1 - rows) / 2, -_BOARD_CELLS).coloured(colour)

    square = meshes.slab(0.97, 0.97, 0.02, 0.05, 0.005).coloured(_PAPER)
    cells = itertools.product(range(columns), range(rows))
    parts = [
        *(square.moved(column, -row, -0.02) for column, row in cells),
        sheet(0.05, -0.01, 0.1, _PAPER_LINE),
        sheet(BORDER_CELLS - 0.075, -0.03, 0.17, NAVY),
        sheet(BORDER_CELLS - 0.06, -0.036, 0.18, "#5d86ad"),
        sheet(BORDER_CELLS, -0.042, 0.24, NAVY),
    ]
    put(parent, meshes.merged(parts), Finish(material=Material.FELT)).show(SHADOW_MASK)
