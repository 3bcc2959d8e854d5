"""What is drawn over the structure without being there: the ghost, forces and the margin."""

import functools
import itertools
import math
from collections.abc import Sequence

import numpy as np
from panda3d.core import NodePath

from game.blocks.pieces import Kind, Piece
from game.desktop.blocks.jobs import Stability
from game.desktop.blocks.piece_meshes import mesh_of, set_placement
from game.desktop.blocks.pose_tracks import Placement
from game.desktop.common import theme
from game.desktop.render import meshes
from game.desktop.render.materials import Finish, Material, put
from game.desktop.render.stage import Stage
from physics import ContactForce, Quat, Vector, rotate

LEGAL, ILLEGAL = "#4fe896", "#ff5a4d"
FORCE = "#6fd8ff"
WEAKEST = "#ff2e7e"
LIFT_MM = 11

_EDGE_MM = 0.8
_X_RAY = 1


class GhostMark:
    """A piece held just above its place, with drop lines to its footprint."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._node: NodePath | None = None
        self._look: object = None
        self._shown: object = None

    def show(self, piece: Piece | None, colour: str = LEGAL) -> None:
        if self._shown == (piece, colour):
            return
        self._shown = piece, colour
        look = (piece.kind, piece.size_mm, _own_up(piece.quat), colour) if piece else None
        if look != self._look:
            if self._node:
                self._node.remove_node()
            self._look, self._node = look, None
        if piece and look:
            self._node = self._node or _put_ghost(self._stage.overlay, *look)
            set_placement(self._node, Placement(piece.at_mm, piece.quat))
        self._stage.overlay_changed()


def _own_up(quat: Quat) -> int:
    """Which of a new piece's own axes points up or down: 1 to 3, negative if down."""
    rises = [rotate(quat, axis)[2] for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))]
    axis = max(range(3), key=lambda index: abs(rises[index]))
    return int(math.copysign(axis + 1, rises[axis]))


def _put_ghost(parent: NodePath, kind: Kind, size_mm: Vector, up: int, colour: str) -> NodePath:
    node = parent.attach_new_node("ghost")
    footprint, body, lines = _ghost_meshes(kind, size_mm, up)
    put(node, footprint, Finish(theme.faded(colour, 0.7), Material.FLAT))
    put(node, body, Finish(theme.faded(colour, 0.62), Material.GHOST, glow=0.15))
    put(node, lines, Finish(theme.mix(colour, "#ffffff", 0.65), Material.FLAT, glow=0.2))
    return node


@functools.lru_cache(maxsize=16)
def _ghost_meshes(kind: Kind, size_mm: Vector, up: int) -> tuple[meshes.Mesh, ...]:
    upward = np.eye(3)[abs(up) - 1] * np.sign(up)
    lift = upward * LIFT_MM
    if kind.is_tump:
        angles = np.linspace(0, math.tau, 20, endpoint=False)
        rim = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1) * size_mm[2]
        feet, edges = rim[::5], []
    else:
        first, second = np.delete(np.diag(size_mm), abs(up) - 1, axis=0) / 2
        corners = np.array([first + second, second - first, -first - second, first - second])
        rim = feet = corners - upward * size_mm[abs(up) - 1] / 2
        edges = [_outline(size_mm).moved(*lift)]
    sides = [
        meshes.tube([a, b], _EDGE_MM / 2, 4) for a, b in zip(rim, np.roll(rim, 1, 0), strict=True)
    ]
    dashes = [
        meshes.tube([foot + lift * start, foot + lift * (start + 0.18)], _EDGE_MM / 2.4, 4)
        for foot in feet
        for start in (0.1, 0.42, 0.74)
    ]
    footprint = meshes.polygon(rim + upward * 0.3, upward)
    return footprint, mesh_of(kind, size_mm).moved(*lift), meshes.merged(edges + sides + dashes)


@functools.lru_cache(maxsize=16)
def _outline(size_mm: Vector) -> meshes.Mesh:
    corners = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
    pairs = (
        pair
        for pair in itertools.combinations(corners, 2)
        if np.count_nonzero(pair[0] - pair[1]) == 1
    )
    return meshes.merged([meshes.tube(np.array(pair) * size_mm, _EDGE_MM / 2, 4) for pair in pairs])


def put_outline(parent: NodePath, piece: Piece, colour: str) -> None:
    mesh = mesh_of(piece.kind, piece.size_mm) if piece.kind.is_tump else _outline(piece.size_mm)
    mark = put(parent, mesh, Finish(colour, Material.FLAT, glow=0.25))
    set_placement(mark, Placement(piece.at_mm, piece.quat))


class StabilityMarks:
    """Each contact's force, the pieces that give way first, and the way that they would go."""

    def __init__(self, stage: Stage, scale: float) -> None:
        self._stage, self._scale = stage, scale
        self._node = stage.overlay.attach_new_node("stability")

    def show(self, pieces: Sequence[Piece], stability: Stability | None) -> None:
        self._node.get_children().detach()
        self._stage.overlay_changed()
        if stability is None:
            return
        if stability.forces:
            arrows = meshes.merged([self._force_arrow(force) for force in stability.forces])
            put(self._node, arrows, Finish(theme.faded(FORCE, 0.92), Material.GHOST, glow=_X_RAY))
        weakest = [pieces[index] for index in stability.margin.first_to_move]
        for piece in weakest:
            put_outline(self._node, piece, WEAKEST)
            veil = Finish(theme.faded(WEAKEST, 0.35), Material.GHOST, glow=0.3)
            mark = put(self._node, mesh_of(piece.kind, piece.size_mm), veil)
            set_placement(mark, Placement(piece.at_mm, piece.quat))
        if weakest and stability.margin.towards_deg is not None:
            start = np.array(max((piece.at_mm for piece in weakest), key=lambda at: at[2]))
            towards = math.radians(stability.margin.towards_deg)
            reach = np.array([math.cos(towards), math.sin(towards), 0]) * 60 * self._scale
            put(
                self._node,
                _arrow(start, reach, 2 * self._scale),
                Finish(WEAKEST, Material.GHOST, glow=_X_RAY),
            )

    def _force_arrow(self, force: ContactForce) -> meshes.Mesh:
        # The cube root, so that a tump's weight and a whole tower's can both be seen.
        weight_g = math.hypot(*force.force_g)
        size_mm = weight_g ** (1 / 3)
        reach = np.array(force.force_g) / weight_g * 4.5 * size_mm
        return _arrow(np.array(force.point) - reach / 2, reach, 0.36 * size_mm)


def _arrow(start: meshes.Array, reach: meshes.Array, radius: float) -> meshes.Mesh:
    length = float(np.linalg.norm(reach))
    along = reach / length
    across = np.cross(along, (1, 0, 0) if abs(along[0]) < 0.9 else (0, 1, 0))
    across /= np.linalg.norm(across)
    basis = np.array([across * radius, np.cross(along, across) * radius, along * length]).T
    return _unit_arrow().rotated(basis).moved(*start)


@functools.cache
def _unit_arrow() -> meshes.Mesh:
    return meshes.lathe([(0, 0), (1, 0), (1, 0.62), (2.3, 0.62), (0, 1)], sides=8)
