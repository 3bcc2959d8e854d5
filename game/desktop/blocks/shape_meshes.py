"""The meshes of the solids, and of the lines and arrows that are drawn over them."""

import functools
import itertools
import math

import numpy as np
from numpy.typing import ArrayLike

from game.desktop.render import meshes
from game.desktop.render.meshes import Array, Mesh
from physics import Box, Cylinder, Dome, Hull, Solid, Sphere
from physics.vectors import across, cross, unit

BEVEL_MM = 1.1

# The pieces for which bevels and lines are sized.
_BRICK_MM3, _TUMP_MM3 = 28_125, 2094
# Faces that meet at a cosine above this are parts of one curved surface.
_SMOOTH_COSINE = 0.8
_HEAD_RADII, _HEAD_LENGTH_RADII = 2.6, 7


def detail_of(shape: Solid) -> float:
    """By how much its bevel, grain and lines grow, so that it looks the same at any size."""
    ratio = math.cbrt(shape.volume_mm3 / (_TUMP_MM3 if isinstance(shape, Dome) else _BRICK_MM3))
    return 1 if 0.5 <= ratio <= 2 else ratio


@functools.lru_cache(maxsize=256)
def solid_mesh(shape: Solid) -> Mesh:
    bevel_mm = min(BEVEL_MM * detail_of(shape), shape.thickness_mm / 8)
    match shape:
        case Box(size_mm):
            return meshes.box(*size_mm, bevel_mm)
        case Dome(radius_mm):
            return meshes.lathe([(0, 0), (radius_mm * 0.97, 0), *dome_profile(radius_mm)], 20)
        case Sphere(radius_mm):
            rises = np.linspace(-math.pi / 2, math.pi / 2, 21)
            return meshes.lathe([(radius_mm * math.cos(a), radius_mm * math.sin(a)) for a in rises])
        case Cylinder(radius_mm, height_mm):
            end_mm = height_mm / 2
            top = [(radius_mm, end_mm - bevel_mm), (radius_mm - bevel_mm, end_mm), (0, end_mm)]
            return meshes.lathe([*((radius, -z) for radius, z in top[::-1]), *top], 40)
    return _bevelled(shape.hull, bevel_mm)


def dome_profile(radius_mm: float) -> list[tuple[float, float]]:
    rises = np.linspace(0.05, math.pi / 2, 8)
    return [(radius_mm * math.cos(rise), radius_mm * math.sin(rise)) for rise in rises]


def sharp_edges(shape: Solid) -> Array:
    """Pairs of points. A sphere has none."""
    hull, sides = shape.hull, _Sides(shape.hull)
    is_kept = sides.start < sides.start[sides.following]
    if shape.is_round:
        normals = hull.normals[sides.face]
        is_kept &= (normals * normals[sides.twin]).sum(axis=1) < _SMOOTH_COSINE
    pairs = np.stack([sides.start, sides.start[sides.following]], axis=1)
    return np.asarray(hull.corners[pairs[is_kept]])


def rods(ends: ArrayLike, radius: float) -> Mesh:
    """A thin line between each pair of points."""
    starts, stops = np.asarray(ends, float).transpose(1, 0, 2)
    return _stretched(_unit_rod(4), starts, stops - starts, np.full(len(starts), radius))


def arrows(starts: Array, reaches: Array, radii: Array) -> Mesh:
    """Each is exactly as long as its reach, head included. Short ones are thinner."""
    lengths = np.linalg.norm(reaches, axis=1)
    radii = np.minimum(radii, lengths / _HEAD_LENGTH_RADII / 1.6)
    heads = reaches * (radii * _HEAD_LENGTH_RADII / lengths)[:, None]
    shafts = _stretched(_unit_rod(8), starts, reaches - heads, radii)
    tips = _stretched(_unit_cone(), starts + reaches - heads, heads, radii * _HEAD_RADII)
    return meshes.merged([shafts, tips])


class _Sides:
    """Each side of each face of a hull, anticlockwise. The twin runs back along the same edge."""

    def __init__(self, hull: Hull) -> None:
        pairs = [pair for face in hull.faces for pair in itertools.pairwise((*face, face[0]))]
        index_of = {pair: index for index, pair in enumerate(pairs)}
        counts = np.array([len(face) for face in hull.faces])
        self.start = np.array([start for start, _ in pairs])
        self.face = np.repeat(np.arange(len(counts)), counts)
        self.first = (counts.cumsum() - counts)[self.face]
        self.following = self.first + (np.arange(len(pairs)) - self.first + 1) % counts[self.face]
        self.twin = np.array([index_of.get(pair[::-1], at) for at, pair in enumerate(pairs)])


def _bevelled(hull: Hull, bevel_mm: float) -> Mesh:
    """Each face shrinks, and strips close the gaps, so that joints show between flush blocks."""
    sides = _Sides(hull)
    corners, normals = hull.corners[sides.start], hull.normals[sides.face]
    ahead, behind = (corners[at] - corners for at in (sides.following, sides.following.argsort()))
    room_mm = np.minimum(*np.linalg.norm([ahead, behind], axis=2)) * 0.3
    sines = np.linalg.norm(cross(unit(ahead), unit(behind)), axis=1).clip(1e-9)
    inset = corners + (unit(ahead) + unit(behind)) * np.minimum(bevel_mm / sines, room_mm)[:, None]
    # The strips that meet at a corner are closed by a point in their middle.
    sums = np.zeros((len(hull.corners), 7))
    np.add.at(sums, sides.start, np.hstack([inset, normals, np.ones((len(inset), 1))]))
    own, beside = np.arange(len(inset)), sides.following[sides.twin]
    faces = (sides.first, own, sides.following)
    strips = (own, beside, sides.following)
    caps = (own, len(inset) + sides.start, beside)
    return Mesh.of(
        np.concatenate([inset, sums[:, :3] / sums[:, 6:]]),
        np.concatenate([normals, unit(sums[:, 3:6])]),
        np.concatenate([np.stack(part, axis=1) for part in (faces, strips, caps)]),
    )


def _stretched(mesh: Mesh, starts: Array, reaches: Array, radii: Array) -> Mesh:
    """Copies of a mesh that is one unit round z and one long, each laid along a reach."""
    along = unit(reaches)
    first = across(along)
    axes = np.stack([first, cross(along, first), along], axis=1)
    sizes = np.stack([radii, radii, np.linalg.norm(reaches, axis=1)], axis=1)
    points = mesh.points @ (axes * sizes[:, :, None]) + starts[:, None]
    offsets = np.arange(len(starts))[:, None, None] * len(mesh.points)
    return Mesh(
        points.reshape(-1, 3),
        (mesh.normals @ axes).reshape(-1, 3),
        np.tile(mesh.uvs, (len(starts), 1)),
        np.tile(mesh.colours, (len(starts), 1)),
        (mesh.triangles + offsets).reshape(-1, 3),
    )


@functools.cache
def _unit_rod(sides: int) -> Mesh:
    return meshes.lathe([(1, 0), (1, 1)], sides)


@functools.cache
def _unit_cone() -> Mesh:
    return meshes.lathe([(0, 0), (1, 0), (0, 1)], 8)
