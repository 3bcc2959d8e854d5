"""The area over which two bodies of any shape touch.

One body is pushed into the other by the touching distance, along the axis that best separates
them. The outline of their overlap is the contact.
"""

import functools
import math
from dataclasses import replace

import numpy as np

from physics.body import Body
from physics.curved import is_curved
from physics.geometry import separation
from physics.hulls import FACE_PREFERENCE_MM, Hull
from physics.level_boxes import convex_order
from physics.shapes import Cylinder, Sphere, prism
from physics.vectors import UP, Array, Vector, across, as_vector, cross, unit

Patch = tuple[Vector, tuple[Vector, ...]]  # The normal, and a convex outline.

# Bodies that overlap by less than this, seen along their normal, only graze.
GRAZE_MM = FACE_PREFERENCE_MM
# Faces that are further apart than this let two edges slip past each other.
GRAZE_COSINE = math.cos(math.radians(75))

_CACHED_PAIRS = 4096
_ROUNDING_MM = 1e-6
# A body thinner than this is pushed in less deeply.
_THIN_MM = 5.0
# A corner that stands out by less than this share of the thinner body is not worth keeping.
_LEAST_CORNER = 5e-4
_STEEP_SINE = math.sin(math.radians(5))
_END_SIDES = 64
# A contact that is nearly plumb is a wedge only if sinking by this share of a radius closes it.
_SINKING = 0.025
_NEARLY_PLUMB_SINE = math.sin(math.radians(2))
_PLUMB_SINE = 1e-4


def patch_on_table(body: Body, touch_mm: float) -> tuple[Vector, ...]:
    up = np.array(UP)
    depth_mm = _depth_mm(body.bounds[0][2], body.shape.thickness_mm, touch_mm)
    if (point := _only_point(body, -up, depth_mm)) is not None:
        points = point[None]
    elif (line := _side_line(body, -up)) is not None:
        points = line
    else:
        corners = _faceted(body, -up).corners
        points = corners[corners[:, 2] <= depth_mm + _ROUNDING_MM]
    return _flattened(points, up, 0.0, body.shape.thickness_mm)


@functools.lru_cache(maxsize=_CACHED_PAIRS)
def patch_between(first: Body, second: Body, touch_mm: float) -> Patch | None:
    gap_mm, normal = separation(first, second, touch_mm)
    if gap_mm >= touch_mm:
        return None
    axis = np.array(normal)
    if not (is_curved(first) or is_curved(second)):
        if (shared := _shared_normal(first.hull, second.hull, axis, gap_mm)) is None:
            return None
        axis = shared
    thickness_mm = min(first.shape.thickness_mm, second.shape.thickness_mm)
    depth_mm = _depth_mm(gap_mm, thickness_mm, touch_mm)
    points = _touching_points(first, second, axis, depth_mm)
    if not len(points):
        return None
    outline = _flattened(points, axis, float(first.furthest(axis) @ axis), thickness_mm)
    sinking_mm = _SINKING * min(first.radius_mm, second.radius_mm)
    if abs(axis[2]) < min(_PLUMB_SINE + max(gap_mm, 0) / sinking_mm, _NEARLY_PLUMB_SINE):
        axis = unit(axis * (1, 1, 0))
    return as_vector(axis), outline


def _depth_mm(gap_mm: float, thickness_mm: float, touch_mm: float) -> float:
    return min(touch_mm, max(gap_mm, 0) + touch_mm * thickness_mm / _THIN_MM)


def _shared_normal(first: Hull, second: Hull, axis: Array, gap_mm: float) -> Array | None:
    """Where edge meets edge, several faces separate the bodies. None if they can slip past."""
    axes = np.concatenate([first.normals, -second.normals])
    gaps = (second.corners @ axes.T).min(axis=0) - (first.corners @ axes.T).max(axis=0)
    if (axes[gaps > min(gap_mm, 0) - GRAZE_MM] @ axis < GRAZE_COSINE).any():
        return None
    tied = axes[gaps > gap_mm - GRAZE_MM]
    if len(tied) < 2:
        return axis
    one = tied[(tied @ axis).argmin()]
    other = tied[(tied @ one).argmin()]
    # The same face of both bodies, give or take their rounding, is no tie.
    return axis if one @ other > 1 - _STEEP_SINE**2 / 2 else unit(one + other)


def _touching_points(first: Body, second: Body, axis: Array, depth_mm: float) -> Array:
    facing = sorted([(first, axis), (second, -axis)], key=lambda f: type(f[0].shape) is not Sphere)
    for body, direction in facing:
        if (point := _only_point(body, direction, depth_mm)) is not None:
            return point[None]
    one, other = _faceted(first, axis), _shifted(_faceted(second, -axis), -axis * depth_mm)
    points = np.concatenate([_edges_inside(other, one, axis), _edges_inside(one, other, -axis)])
    lines = [line for body, way in facing if (line := _side_line(body, way)) is not None]
    return _along_lines(points, lines, axis, depth_mm) if lines and len(points) else points


def _only_point(body: Body, direction: Array, depth_mm: float) -> Array | None:
    """Where a sphere touches, or a cylinder that stands on its rim."""
    if isinstance(body.shape, Cylinder):
        x, y, z = (direction @ body.rotation).tolist()
        lifts_mm = (2 * body.shape.radius_mm * math.hypot(x, y), body.shape.height_mm * abs(z))
        return body.furthest(direction) if min(lifts_mm) > depth_mm else None
    return body.furthest(direction) if isinstance(body.shape, Sphere) else None


def _side_line(body: Body, direction: Array) -> Array | None:
    """The ends of the line along which a lying cylinder touches."""
    if not isinstance(body.shape, Cylinder):
        return None
    axis = body.rotation[:, 2]
    if abs(direction @ axis) > math.sqrt(0.5):
        return None
    middle = body.at + body.shape.radius_mm * unit(direction - axis * (direction @ axis))
    ends: Array = middle + np.outer((-0.5, 0.5), axis * body.shape.height_mm)
    return ends


def _along_lines(points: Array, lines: list[Array], normal: Array, depth_mm: float) -> Array:
    """Narrows an overlap to the line of a lying cylinder, or to the crossing of two."""
    start, end = lines[0]
    along = unit(end - start)
    places = (points - start) @ along
    if len(lines) == 2:
        sideways = cross(normal, unit(lines[1][1] - lines[1][0]))
        if abs(along @ sideways) * np.ptp(places) > depth_mm:
            places = np.array([(lines[1][0] - start) @ sideways / (along @ sideways)])
    narrowed: Array = start + np.outer((places.min(), places.max()), along)
    return narrowed


def _faceted(body: Body, direction: Array) -> Hull:
    """The hull. That of a cylinder is fine, and has an edge where it faces the direction."""
    if not isinstance(body.shape, Cylinder):
        return body.hull
    x, y, _ = (direction @ body.rotation).tolist()
    cos, sin = math.cos(math.atan2(y, x)), math.sin(math.atan2(y, x))
    rotation = body.rotation @ ((cos, -sin, 0), (sin, cos, 0), (0, 0, 1))
    fine = prism(body.shape.radius_mm, body.shape.height_mm, _END_SIDES)
    return fine.posed(rotation, np.array(body.at))


def _shifted(hull: Hull, shift: Array) -> Hull:
    return replace(hull, corners=hull.corners + shift, offsets=hull.offsets + hull.normals @ shift)


def _edges_inside(hull: Hull, other: Hull, axis: Array) -> Array:
    """The corners that lie inside the other hull, and where edges cross its outline.

    `axis` points out of the other hull. Where an edge dives into the touching face depends on the
    push and not on the bodies. Such a point would give a tilted block a foot that it has not got.
    """
    beyond = hull.corners @ other.normals.T - (other.offsets + _ROUNDING_MM)
    starts, ends = hull.corners[hull.edges.T]
    spans = ends - starts
    at_start, at_end = beyond[hull.edges.T]
    is_flat = (spans @ axis) ** 2 < _STEEP_SINE**2 * (spans * spans).sum(axis=1)
    near = is_flat & ~((at_start > 0) & (at_end > 0)).any(axis=1)
    starts, spans, at_start, at_end = starts[near], spans[near], at_start[near], at_end[near]
    crossing = at_start / np.where(at_start == at_end, 1.0, at_start - at_end)
    enters, leaves = np.where(at_start > 0, crossing, 0.0), np.where(at_end > 0, crossing, 1.0)
    passes = enters.max(axis=1) <= leaves.min(axis=1)
    is_side = (other.normals @ axis) ** 2 < 1 - _STEEP_SINE**2
    # A crossing is taken at the other hull's summit. Deeper down, a ridge would have a width.
    summit, slopes = (other.corners @ axis).max(), other.normals @ axis
    lifted_start = at_start + np.outer(summit - starts @ axis, slopes)
    lifted_end = at_end + np.outer(summit - (starts + spans) @ axis, slopes)
    lifted = lifted_start / np.where(lifted_start == lifted_end, 1.0, lifted_start - lifted_end)
    points, edges = [hull.corners[beyond.max(axis=1) <= 0]], np.arange(len(starts))
    for shares, faces in ((enters, enters.argmax(axis=1)), (leaves, leaves.argmin(axis=1))):
        crosses = passes & is_side[faces] & (shares[edges, faces] % 1 > 0)
        points.append((starts + spans * lifted[edges, faces].clip(0, 1)[:, None])[crosses])
    return np.concatenate(points)


def _flattened(
    points: Array, normal: Array, offset: float, thickness_mm: float
) -> tuple[Vector, ...]:
    """The convex outline of the points' shadows on a plane."""
    sideways = across(normal)
    in_plane = (points - points[0]) @ np.array([sideways, cross(normal, sideways)]).T
    corners = points[convex_order(in_plane.tolist(), (_LEAST_CORNER * thickness_mm) ** 2)]
    shadows = corners - np.outer(corners @ normal - offset, normal)
    return tuple(map(tuple, shadows.tolist()))
