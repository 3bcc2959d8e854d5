"""Our solids, and the table, as pybullet's collision shapes."""

import enum
import functools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from physics.body import Body
from physics.bullet import load_pybullet, mesh_shape
from physics.hulls import Hull
from physics.shapes import Box, Cylinder, Solid, Sphere
from physics.vectors import (
    NO_TURN,
    ORIGIN,
    UP,
    Array,
    Quat,
    Vector,
    rotate,
    rotation_rows,
    yaw_quat,
)

_TABLE_HALVES = (1e6, 1e6, 1e2)
# The thickness of the disc at each end of a cylinder, as a share of its radius or its length. It is
# within the 2% inside which pybullet renews a point of contact, and does not add another.
_DISC = 0.01
# What lies between the discs is this much thinner, so that it bears no load on a flat surface.
_WAIST = 5e-4
# A cylinder whose axis is within 25 degrees of the vertical stands on its end.
_UPRIGHT = 0.9
# pybullet grows a hull by this much all round.
_HULL_MARGIN = 0.001
# Keeps the corners of a sliver from being moved far (Tikhonov regularisation).
_FIRMNESS = 0.01
_CACHED_HULLS = 16  # Every fall of a game needs the tump's again.


def collision_shape(
    client: int, shape: Solid, centre_mm: Vector, turn: Quat, unit_mm: float, skin: float
) -> int:
    """The shape about this centre of mass, in a skin. `turn` takes it to its principal axes."""
    bullet = load_pybullet()
    frame: dict[str, object] = {}
    origin = [-part / unit_mm for part in rotate(turn, centre_mm)]
    if centre_mm != ORIGIN or turn != NO_TURN:
        frame = {"collisionFramePosition": origin, "collisionFrameOrientation": turn}
    match shape:
        case Box(size_mm):
            halves = [side / 2 / unit_mm + skin for side in size_mm]
            return _primitive(client, bullet.GEOM_BOX, halfExtents=halves, **frame)
        case Sphere(radius_mm):
            radius = radius_mm / unit_mm + skin
            return _primitive(client, bullet.GEOM_SPHERE, radius=radius, **frame)
        case Cylinder(radius_mm, height_mm):
            radius, height = radius_mm / unit_mm + skin, height_mm / unit_mm + 2 * skin
            return _cylinder(client, radius, height, origin, turn)
    corners = _shrunk(shape.hull, (_HULL_MARGIN - skin) * unit_mm) - centre_mm
    return mesh_shape(client, corners @ np.array(rotation_rows(turn)).T / unit_mm)


def _cylinder(client: int, radius: float, height: float, origin: list[float], turn: Quat) -> int:
    """A cylinder in three slices: a thin disc at each end, and all that lies between them.

    pybullet finds one point of contact for a slice in each step. A whole cylinder would roll on one
    new point and on old ones that lag behind it, and those would drive it ever faster.
    """
    bullet, disc = load_pybullet(), _DISC * min(radius, height)
    to_disc = np.array(rotate(turn, (0.0, 0.0, (height - disc) / 2)))
    shape: int = bullet.createCollisionShapeArray(
        [bullet.GEOM_CYLINDER] * 3,
        radii=[radius, radius, radius - min(_WAIST, disc)],
        lengths=[disc, disc, height - 2 * disc],
        collisionFramePositions=[(origin + side * to_disc).tolist() for side in (1, -1, 0)],
        collisionFrameOrientations=[turn] * 3,
        physicsClientId=client,
    )
    return shape


def with_boards_deepened(bodies: Sequence[Body]) -> list[Body]:
    """The bodies, with each thin fixed board that lies on the table carried on down into it.

    A thick piece that lands hard would otherwise pass the board's middle, and be pushed on down.
    """
    depth_mm = max(body.shape.thickness_mm for body in bodies if not body.fixed)
    return [_deepened(body, depth_mm) if body.fixed else body for body in bodies]


def _deepened(body: Body, depth_mm: float) -> Body:
    box = body.level_box
    if not box or body.group is not None or box.bottom > body.fine_touch_mm or box.top >= depth_mm:
        return body
    shape = Box((2 * box.half_length, 2 * box.half_width, box.top + 2 * depth_mm))
    quat = yaw_quat(math.degrees(math.atan2(box.sin, box.cos)))
    return replace(body, shape=shape, at=(box.x, box.y, box.top / 2 - depth_mm), quat=quat)


class TableKind(enum.Enum):
    """What a piece meets as its table.

    A box meets a box at all its corners at once. Any other shape meets a plane at its lowest point.
    """

    BOX = enum.auto()
    PLANE = enum.auto()


def table_kind(piece: Body) -> TableKind:
    return TableKind.BOX if isinstance(piece.shape, Box) else TableKind.PLANE


def is_standing_drum(piece: Body) -> bool:
    return isinstance(piece.shape, Cylinder) and abs(piece.rows[2][2]) > _UPRIGHT


def table_shape(client: int, kind: TableKind) -> tuple[int, float]:
    """The table's shape, and the height of its centre."""
    bullet = load_pybullet()
    if kind is TableKind.BOX:
        return _primitive(client, bullet.GEOM_BOX, halfExtents=_TABLE_HALVES), -_TABLE_HALVES[2]
    return _primitive(client, bullet.GEOM_PLANE, planeNormal=UP), 0.0


def _primitive(client: int, kind: int, **size: object) -> int:
    shape: int = load_pybullet().createCollisionShape(kind, **size, physicsClientId=client)
    return shape


@functools.lru_cache(maxsize=_CACHED_HULLS)
def _shrunk(hull: Hull, margin_mm: float) -> Array:
    """The corners, with every face moved inwards by the margin, by least squares at each corner."""
    corners, normals = hull.edges.repeat(2), hull.normals[np.tile(hull.edge_faces, 2).ravel()]
    squares, sums = np.tile(_FIRMNESS * np.eye(3), (len(hull.corners), 1, 1)), 0 * hull.corners
    np.add.at(squares, corners, normals[:, :, None] * normals[:, None])
    np.add.at(sums, corners, normals)
    shrunk: Array = hull.corners - margin_mm * np.linalg.solve(squares, sums[:, :, None])[:, :, 0]
    return shrunk
