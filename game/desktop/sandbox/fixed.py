"""Fixed pieces as things to see: slate grey, and screwed down at every corner."""

import functools
import itertools
from collections.abc import Iterable

import numpy as np
from panda3d.core import NodePath

from game.blocks.pieces import Kind, Piece
from game.desktop.blocks.piece_meshes import mesh_of, set_placement
from game.desktop.blocks.pose_tracks import Placement
from game.desktop.render import meshes
from game.desktop.render.materials import Finish, put
from game.desktop.render.meshes import Mesh
from physics import Vector

SLATE = "#66748a"
SCREW = "#e0b04e"

_SLOT = "#2a2116"
# Of a face's shorter side: the radius of a screw, which lies two radii in from the edges.
_SCREW_SHARE = 0.075
_LEAST_SCREW_MM = 2.2


class FixedNodes:
    def __init__(self, parent: NodePath) -> None:
        self._node = parent.attach_new_node("fixed")
        self._pieces: list[Piece] = []

    def show(self, pieces: Iterable[Piece]) -> bool:
        """Shows those that are fixed. Tells whether anything changed."""
        fixed = [piece for piece in pieces if piece.fixed]
        if fixed == self._pieces:
            return False
        self._pieces = fixed
        self._node.get_children().detach()
        for piece in fixed:
            node = put(self._node, _fixed_mesh(piece.kind, piece.size_mm), Finish(gloss=0.45))
            set_placement(node, Placement(piece.at_mm, piece.quat))
        return True


@functools.lru_cache(maxsize=64)
def _fixed_mesh(kind: Kind, size_mm: Vector) -> Mesh:
    body = mesh_of(kind, size_mm).coloured(SLATE)
    if kind.is_tump:
        return meshes.merged([body, _screw().scaled(size_mm[2] / 3).moved(z=size_mm[2] * 0.97)])
    return meshes.merged([body, *(s for axis in range(3) for s in _screws(size_mm, axis))])


def _screws(size_mm: Vector, axis: int) -> list[Mesh]:
    """On the two faces across an axis. Where a face is narrow, two take the place of four."""
    frame = np.roll(np.eye(3), -axis - 1, axis=0)
    *sides_mm, depth_mm = frame @ size_mm
    radius_mm = min(max(_LEAST_SCREW_MM, min(sides_mm) * _SCREW_SHARE), min(sides_mm) / 4, depth_mm)
    reaches_mm = [side / 2 - 2.4 * radius_mm if side > 8 * radius_mm else 0 for side in sides_mm]
    places = itertools.product(*({-reach, reach} for reach in reaches_mm))
    face = meshes.merged([_screw().scaled(radius_mm).moved(x, y, depth_mm / 2) for x, y in places])
    return [face.rotated(frame.T * sign) for sign in ((1, 1, 1), (1, -1, -1))]


@functools.cache
def _screw() -> Mesh:
    head = meshes.lathe([(1, -0.1), (0.85, 0.1), (0, 0.11)], 12).coloured(SCREW)
    return meshes.merged([head, meshes.quad(1.6, 0.28).turned(35).moved(z=0.14).coloured(_SLOT)])
