"""The screws that tell a fixed piece from a loose one without colour."""

import functools
import itertools

import numpy as np

from game.desktop.blocks.shape_meshes import detail_of
from game.desktop.render import meshes
from game.desktop.render.meshes import Mesh
from physics import Box, Cylinder, Solid, Vector
from physics.vectors import across, cross

SCREW = "#e0b04e"

_SLOT = "#2a2116"
# Of a face's shorter side: the radius of a screw, which lies two radii in from the edges.
_SCREW_SHARE = 0.075
_LEAST_SCREW_MM = 2.2
_MOST_SCREWED_FACES = 6


def screws_of(shape: Solid) -> list[Mesh]:
    """At the corners of a box, and in the middle of any other solid's largest faces."""
    least_mm = _LEAST_SCREW_MM * detail_of(shape)
    if isinstance(shape, Box):
        return [s for axis in range(3) for s in _at_corners(shape.size_mm, axis, least_mm)]
    hull, screw = shape.hull, _screw().scaled(min(1.5 * least_mm, shape.thickness_mm / 3))
    if shape.is_round:
        top = screw.moved(z=hull.corners[:, 2].max() * (1 if isinstance(shape, Cylinder) else 0.98))
        return [top, top.rotated(np.diag((1, -1, -1)))][: 2 if isinstance(shape, Cylinder) else 1]
    faces = [hull.corners[list(face)] for face in hull.faces]
    areas = [np.linalg.norm(cross(face, np.roll(face, 1, axis=0)).sum(axis=0)) for face in faces]
    screws = []
    for index in np.argsort(areas)[-_MOST_SCREWED_FACES:]:
        normal = hull.normals[index]
        axes = np.array([across(normal), cross(normal, across(normal)), normal])
        screws.append(screw.rotated(axes.T).moved(*faces[index].mean(axis=0)))
    return screws


def _at_corners(size_mm: Vector, axis: int, least_mm: float) -> list[Mesh]:
    """On the two faces across an axis. Where a face is narrow, two take the place of four."""
    frame = np.roll(np.eye(3), -axis - 1, axis=0)
    *sides_mm, depth_mm = frame @ size_mm
    radius_mm = min(max(least_mm, min(sides_mm) * _SCREW_SHARE), min(sides_mm) / 4, depth_mm)
    reaches_mm = [side / 2 - 2.4 * radius_mm if side > 8 * radius_mm else 0 for side in sides_mm]
    places = itertools.product(*({-reach, reach} for reach in reaches_mm))
    face = meshes.merged([_screw().scaled(radius_mm).moved(x, y, depth_mm / 2) for x, y in places])
    return [face.rotated(frame.T * sign) for sign in ((1, 1, 1), (1, -1, -1))]


@functools.cache
def _screw() -> Mesh:
    head = meshes.lathe([(1, -0.1), (0.85, 0.1), (0, 0.11)], 12).coloured(SCREW)
    return meshes.merged([head, meshes.quad(1.6, 0.28).turned(35).moved(z=0.14).coloured(_SLOT)])
