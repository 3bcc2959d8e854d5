"""Gaps to spheres and cylinders, from their true surfaces. Facets would keep them from rolling."""

import math

import numpy as np

from physics.body import Body
from physics.hulls import Hull
from physics.shapes import Cylinder, Sphere
from physics.tolerances import PARALLEL_SINE, SLIPPING_COSINE
from physics.vectors import UP, Array, Vector, as_vector, cross, opposite

# A rim's direction at a contact is found by a grid search: among so many angles, and then on grids
# that are each four times finer, down to about 0.001°. Only the best few edges are refined.
_RIM_SAMPLES = 16
_ZOOM = np.linspace(-1, 1, 9)
_ZOOMS = 7
_PAIRS_ZOOMED = 4


def is_curved(body: Body) -> bool:
    return isinstance(body.shape, Sphere | Cylinder)


def curved_separation(
    first: Body, second: Body, enough_mm: float, tie_mm: float
) -> tuple[float, Vector]:
    """As `separation`, where at least one of the two is curved."""
    if isinstance(second.shape, Sphere):
        distance, normal = _distance_to(first, np.array(second.at))
        return distance - second.shape.radius_mm, normal
    if isinstance(first.shape, Sphere) or not isinstance(first.shape, Cylinder):
        gap, normal = curved_separation(second, first, enough_mm, tie_mm)
        return gap, opposite(normal)
    gap, normal = _widest(first, second, _flat_axes(first, second))
    if gap > enough_mm or _comes_within(first, second, gap + tie_mm):
        return gap, normal
    rim_gap, rim_normal = _widest(first, second, _rim_axes(first, second))
    return (rim_gap, rim_normal) if rim_gap > gap + tie_mm else (gap, normal)


def passes_by(first: Body, second: Body, axis: Array, gap_mm: float, graze_mm: float) -> bool:
    """Whether a curved body that is near an edge can slide or roll past it, as at a flush seam.

    It can if it lies wholly outside a face other than the one that it would be touching.
    """
    faces = np.concatenate([_flat_faces(first), -_flat_faces(second)])
    gaps = _shadow(second, faces)[0] - _shadow(first, faces)[1]
    is_outside = gaps > min(gap_mm, 0) - graze_mm
    if (faces[is_outside] @ axis < SLIPPING_COSINE).any():
        return True
    # Outside a face, but further from the body than from its plane: it is beyond the face's edge.
    return bool(is_outside.any() and graze_mm < gap_mm - gaps.max() and gaps.max() < graze_mm)


def _comes_within(cylinder: Body, other: Body, gap_mm: float) -> bool:
    """Whether one of two likely points of a cylinder is that near the other body.

    Then no axis has a wider gap. This spares the search along the rims where an end lies on a face.
    """
    assert isinstance(cylinder.shape, Cylinder)
    radius, half_height = cylinder.shape.radius_mm, cylinder.shape.height_mm / 2
    x, y, z = (np.subtract(other.centre_of_mass, cylinder.at) @ cylinder.rotation).tolist()
    inward, z = radius / max(radius, math.hypot(x, y)), min(half_height, max(z, -half_height))
    points = np.array([(inward * x, inward * y, z), (0, 0, z)]) @ cylinder.rotation.T + cylinder.at
    return any(_distance_to(other, point)[0] <= gap_mm for point in points)


def _flat_faces(body: Body) -> Array:
    """Their outward normals."""
    if isinstance(body.shape, Cylinder):
        return np.outer((1, -1), body.rotation[:, 2])
    return np.empty((0, 3)) if isinstance(body.shape, Sphere) else body.hull.normals


def _distance_to(body: Body, point: Array) -> tuple[float, Vector]:
    """From the surface to the point, negative inside, and the outward normal there."""
    away = point - body.at
    if isinstance(body.shape, Sphere):
        length = math.hypot(*away)
        return length - body.shape.radius_mm, as_vector(away / length) if length else UP
    if not isinstance(body.shape, Cylinder):
        return _distance_to_hull(body.hull, point)
    x, y, z = (away @ body.rotation).tolist()
    heading = math.atan2(y, x)
    beside, above = math.hypot(x, y) - body.shape.radius_mm, abs(z) - body.shape.height_mm / 2
    if min(beside, above) > 0:
        distance = math.hypot(beside, above)
        outward, upward = beside / distance, above / distance
    else:
        distance, outward, upward = max((beside, 1.0, 0.0), (above, 0.0, 1.0))
    local = (outward * math.cos(heading), outward * math.sin(heading), math.copysign(upward, z))
    return distance, as_vector(body.rotation @ local)


def _distance_to_hull(hull: Hull, point: Array) -> tuple[float, Vector]:
    beyond = hull.normals @ point - hull.offsets
    face = beyond.argmax()
    foot = point - beyond[face] * hull.normals[face]
    foot_beyond = np.delete(hull.normals @ foot - hull.offsets, face)
    if beyond[face] <= 0 or foot_beyond.max() <= 0:
        return float(beyond[face]), as_vector(hull.normals[face])
    starts, ends = hull.corners[hull.edges.T]
    spans = ends - starts
    shares = (((point - starts) * spans).sum(axis=1) / (spans * spans).sum(axis=1)).clip(0, 1)
    aways = point - starts - spans * shares[:, None]
    distances = np.linalg.norm(aways, axis=1)
    return float(distances.min()), as_vector(aways[distances.argmin()] / distances.min())


def _flat_axes(cylinder: Body, other: Body) -> Array:
    """The normals at which a face, an end or the straight side could touch."""
    axis = cylinder.rotation[:, 2]
    if isinstance(other.shape, Cylinder):
        normals = directions = other.rotation[None, :, 2]
        points = np.array([other.at])
    else:
        normals, directions, points = other.hull.normals, other.hull.edge_directions, other.corners
    outward = cross(axis, cross(points - cylinder.at, axis))
    return np.concatenate([normals, [axis], cross(axis, directions), outward])


def _rim_axes(cylinder: Body, other: Body) -> Array:
    """The normals at which a rim touches an edge, a straight side or another rim."""
    count = _RIM_SAMPLES
    angles = np.arange(count) * math.pi / count
    if not isinstance(other.shape, Cylinder):
        return _rim_across(cylinder, other, other.hull.edge_directions, angles)
    sides = [
        _rim_across(one, two, two.rotation[None, :, 2], angles)
        for one, two in ((cylinder, other), (other, cylinder))
    ]
    ours, theirs, step = angles, angles, math.pi / count
    for _ in range(2 * _ZOOMS):
        axes = cross(_tangents(cylinder, ours)[:, None], _tangents(other, theirs)[None])
        gaps, _ = _gaps(cylinder, other, axes.reshape(-1, 3))
        row, column = divmod(int(gaps.argmax()), len(theirs))
        # The ridge runs aslant of both angles, so each round looks further than the last step.
        ours, theirs = ours[row] + 2 * step * _ZOOM, theirs[column] + 2 * step * _ZOOM
        step /= 2
    return np.concatenate([*sides, axes.reshape(-1, 3)])


def _rim_across(cylinder: Body, other: Body, directions: Array, angles: Array) -> Array:
    tried, step = np.tile(angles, (len(directions), 1)), float(angles[1])
    for _ in range(_ZOOMS):
        axes = cross(_tangents(cylinder, tried), directions[:, None])
        gaps = _gaps(cylinder, other, axes.reshape(-1, 3))[0].reshape(tried.shape)
        best = np.argsort(-gaps.max(axis=1), kind="stable")[:_PAIRS_ZOOMED]
        tried = tried[best, gaps[best].argmax(axis=1), None] + step * _ZOOM
        directions, step = directions[best], step / 4
    return axes.reshape(-1, 3)


def _tangents(cylinder: Body, angles: Array) -> Array:
    x, y, _ = cylinder.rotation.T
    tangents: Array = np.cos(angles)[..., None] * x + np.sin(angles)[..., None] * y
    return tangents


def _widest(first: Body, second: Body, axes: Array) -> tuple[float, Vector]:
    gaps, normals = _gaps(first, second, axes)
    return float(gaps.max()), as_vector(normals[gaps.argmax()])


def _gaps(first: Body, second: Body, axes: Array) -> tuple[Array, Array]:
    """The gap along each axis, taken whichever way round is wider, and that unit normal."""
    lengths = np.sqrt((axes * axes).sum(axis=1))
    normals = axes / np.maximum(lengths, PARALLEL_SINE)[:, None]
    (least, most), (other_least, other_most) = _shadow(first, normals), _shadow(second, normals)
    ahead, behind = other_least - most, least - other_most
    gaps = np.where(lengths < PARALLEL_SINE, -np.inf, np.maximum(ahead, behind))
    return gaps, np.where((ahead >= behind)[:, None], normals, -normals)


def _shadow(body: Body, normals: Array) -> tuple[Array, Array]:
    """How far the body reaches along each normal: the least, and the most."""
    if isinstance(body.shape, Sphere):
        return normals @ body.at - body.shape.radius_mm, normals @ body.at + body.shape.radius_mm
    if not isinstance(body.shape, Cylinder):
        along = body.corners @ normals.T
        return along.min(axis=0), along.max(axis=0)
    x, y, z = (normals @ body.rotation).T
    half = body.shape.radius_mm * np.hypot(x, y) + body.shape.height_mm / 2 * np.abs(z)
    middle = normals @ body.at
    return middle - half, middle + half
