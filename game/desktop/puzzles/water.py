"""The water: how far it has come, and the ripples that show which way it runs."""

import functools
import math

import numpy as np
from panda3d.core import NodePath

from game.desktop.puzzles import piece_meshes
from game.desktop.render import meshes
from game.desktop.render.materials import Finish, Material, put
from game.desktop.render.meshes import Array, Mesh
from game.puzzles.board import Destination, Form, Pipe, PuzzleBoard

RIPPLES_A_CELL = 3

_FINISH = Finish(piece_meshes.WATER, gloss=1, metal=0.15, glow=0.1)
_GLOW = Finish("#4fd2ff", Material.FLAT)
_RIPPLE = Finish("#ffffffe8", Material.FLAT)
# Across the glow, in pipe radii from the axis, and its opacity there.
_GLOW_PROFILE = np.array([(-2.5, 0), (-1.3, 0.5), (1.3, 0.5), (2.5, 0)])
# Along and across the pipe: two strokes that point downstream.
_CHEVRON = np.array([
    (0.05, 0), (-0.02, 0.07), (-0.055, 0.07), (0, 0), (-0.055, -0.07), (-0.02, -0.07),
])  # fmt: skip
_CHEVRON_TRIANGLES = np.array([(0, 1, 2), (0, 2, 3), (0, 3, 4), (0, 4, 5)])


class Course:
    """The water's way over a board. Distances along it count in wet channels."""

    def __init__(self, board: PuzzleBoard) -> None:
        flow, (first, inlet) = board.flow(), board.spring()
        self.length = len(flow.wet)
        points = [piece_meshes.port(inlet)[None] + (first.column, -first.row, 0)]
        distances = [np.zeros(1)]
        for number, segment in enumerate(flow.wet):
            piece = board[segment.cell]
            is_crossing = isinstance(piece, Pipe) and piece.form is Form.CROSSING
            path = piece_meshes.axis(segment.inlet, segment.outlet, is_crossing)
            run = np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum()
            points.append(path[1:] + np.array([segment.cell.column, -segment.cell.row, 0]))
            distances.append(number + run / run[-1])
        self._points, self._distances = np.concatenate(points), np.concatenate(distances)

    def at(self, distances: Array) -> Array:
        return np.column_stack([np.interp(distances, self._distances, a) for a in self._points.T])

    def up_to(self, distance: float) -> Array:
        passed = self._points[self._distances < distance - 1e-3]
        return np.concatenate([passed, self.at(np.array([distance]))])


@functools.lru_cache(maxsize=8)
def course_of(board: PuzzleBoard) -> Course:
    return Course(board)


def put_water(parent: NodePath, board: PuzzleBoard, reach: float, basin_share: float) -> None:
    """The water in the first `reach` channels, and in the destination."""
    path = course_of(board).up_to(reach)
    if len(path) > 1:
        put(parent, meshes.tube(path, piece_meshes.RADIUS * 1.06, piece_meshes.SIDES), _FINISH)
        put(parent, _glow(path), _GLOW)
    if basin_share:
        put(parent, _basin_water(board, basin_share), _FINISH)
    else:
        put(parent, _swell().moved(*path[-1]), _FINISH)


def put_ripples(parent: NodePath, board: PuzzleBoard, reach: float, drift: float) -> None:
    """`drift` is how far they have moved on, as a share of the gap between two."""
    distances = (np.arange(math.ceil(reach * RIPPLES_A_CELL)) + drift % 1) / RIPPLES_A_CELL
    distances = distances[distances < reach - 0.02]
    if not len(distances):
        return
    course = course_of(board)
    centres = course.at(distances)
    along = course.at(distances + 0.02) - course.at(distances - 0.02)
    along /= np.linalg.norm(along, axis=1, keepdims=True)
    corners = along[:, None] * _CHEVRON[:, :1] + _across(along)[:, None] * _CHEVRON[:, 1:]
    # Raised towards the eye, so that they lie along the middle of the pipe as it is seen.
    corners += centres[:, None] + np.array([0, -0.25, 1.1]) * piece_meshes.RADIUS
    triangles = _CHEVRON_TRIANGLES + len(_CHEVRON) * np.arange(len(centres))[:, None, None]
    put(parent, Mesh.of(corners, np.broadcast_to((0, 0, 1), corners.shape), triangles), _RIPPLE)


def _across(along: Array) -> Array:
    across = np.cross(along, (0, 0, 1))
    return np.asarray(across / np.linalg.norm(across, axis=1, keepdims=True))


def _glow(path: Array) -> Mesh:
    offsets, opacities = _GLOW_PROFILE.T
    across = _across(np.gradient(path, axis=0)) * piece_meshes.RADIUS
    points = path[:, None] + across[:, None] * offsets[:, None]
    points[..., 2] = piece_meshes.AXIS_HEIGHT - piece_meshes.RADIUS / 2
    ribbon = meshes.sheet(points, np.broadcast_to((0, 0, 1), points.shape))
    ribbon.colours[:, 3] = np.tile(opacities, len(path))
    return ribbon


@functools.cache
def _swell() -> Mesh:
    """The head of the water, which bulges from an open end."""
    angles = np.linspace(-math.pi / 2, math.pi / 2, 9)
    return meshes.lathe([(math.cos(a), math.sin(a)) for a in angles], 12).scaled(
        piece_meshes.RADIUS
    )


def _basin_water(board: PuzzleBoard, share: float) -> Mesh:
    cell, end = next((c, held) for c, held in board.contents() if isinstance(held, Destination))
    level = piece_meshes.BASIN_FLOOR + (piece_meshes.BASIN_RIM - piece_meshes.BASIN_FLOOR) * (
        0.05 + 0.85 * share
    )
    surface = meshes.lathe([(piece_meshes.BASIN_RADIUS, level), (0, level + 0.001)])
    ends = [
        piece_meshes.port(end.opening, reach) for reach in (piece_meshes.BASIN_RADIUS - 0.03, 0.49)
    ]
    feed = meshes.tube(ends, piece_meshes.RADIUS * 1.06, piece_meshes.SIDES)
    return meshes.merged([surface, feed]).moved(cell.column, -cell.row)
