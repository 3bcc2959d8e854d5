"""The area over which two bodies of any shape touch.

Both are viewed along the axis that best separates them. The gap between two polyhedra is then
linear between the places where a corner faces the other body or two edges cross. The contact is
the convex outline of those places at which the gap is within the touching distance.
"""

import functools
import math
from typing import NamedTuple

import numpy as np

from physics.body import Body
from physics.curved import is_curved, passes_by
from physics.geometry import gaps_along, separation
from physics.hulls import Hull
from physics.outlines import convex_order, overlap
from physics.shapes import Cylinder, Sphere, prism
from physics.tolerances import (
    BRICK_RADIUS_MM,
    BRICK_TOUCH_MM,
    GRAZE,
    RIDGE_COSINE,
    ROUNDING,
    SAME_FACE_COSINE,
    SLIPPING_COSINE,
)
from physics.vectors import UP, Array, Vector, as_vector, cross, frame_about, unit

_CACHED_BODIES = 256
# A corner of a thin body counts only within this share of its thickness beyond the nearest one.
# Otherwise a sheet that stands on an edge would stand on its whole end. The share grows with a
# touching distance that is set wider than usual.
_THIN_BODY_REACH = 1 / 25
# A cylinder's end is a polygon of so many sides, which is within 0.12% of its radius.
END_SIDES = 64
# Where edges differ by less than this angle, rounding decides where they cross.
_LEAST_CROSSING_SINE = 1e-9
# A contact within 2° of vertical is a wedge only if sinking by this share of a radius closes it.
_SINKING = 0.025
NEARLY_VERTICAL_SINE = math.sin(math.radians(2))
# What a quaternion with five decimals can lean.
_VERTICAL_SINE = 1e-4
# The faces at a ridge each lean by at least 30°, one up and one down.
_RIDGE_RISE = 0.5
# A face that is seen more nearly edge on than this says little about a gap.
_LEAST_FACING = 0.1
# Faces that differ by less are parallel but for floating point.
_FLAT_COSINE = 1 - 1e-14
_TINY = 1e-100


class Patch(NamedTuple):
    normal: Vector
    points: tuple[Vector, ...]  # A convex outline, which may be a line or one point.


# Of bodies that meet only edge to edge, and so can slip past each other.
PASSING = Patch(UP, ())


class NearPatch(NamedTuple):
    """Where two bodies are within some reach of each other."""

    normal: Vector
    points: tuple[Vector, ...]  # On the first body.
    gaps_mm: Array  # At each of them.


@functools.lru_cache(maxsize=_CACHED_BODIES)
def patch_on_table(body: Body, touch_mm: float) -> tuple[Vector, ...]:
    """The outline in which a body touches the table."""
    up = np.array(UP)
    reach_mm = _reach_mm(body.bounds[0][2], touch_mm, body)
    if (point := _only_point(body, -up, reach_mm)) is not None:
        points = point[None]
    elif (line := _side_line(body, -up)) is not None:
        points = line
    else:
        corners = _faceted(body, -up).corners
        points = corners[corners[:, 2] <= reach_mm + ROUNDING * touch_mm]
    return _outline(points, frame_about(UP), 0.0, touch_mm)


def patch_between(first: Body, second: Body, touch_mm: float) -> Patch | None:
    """Where two bodies touch, which may be `PASSING`. None if they are too far apart."""
    gap_mm, normal = separation(first, second, touch_mm, GRAZE * touch_mm)
    if gap_mm >= touch_mm:
        return None
    axis = np.array(normal)
    if not (is_curved(first) or is_curved(second)):
        shared = _shared_normal(first.hull, second.hull, axis, gap_mm, GRAZE * touch_mm)
        if shared is None:
            return PASSING
        axis = shared
    elif passes_by(first, second, axis, gap_mm, GRAZE * touch_mm):
        return PASSING
    reach_mm = _reach_mm(gap_mm, touch_mm, first, second)
    return _patch_along(first, second, axis, gap_mm, reach_mm, ROUNDING * touch_mm, touch_mm)


def patch_of_edges(first: Body, second: Body, normal: Vector, touch_mm: float) -> Patch:
    """The contact of two passing bodies, once one has run into the other along this normal."""
    axis = np.array(normal)
    gap_mm = _gap_along(first, second, axis)
    return _patch_along(first, second, axis, gap_mm, 0.0, touch_mm, touch_mm)


def _patch_along(
    first: Body,
    second: Body,
    axis: Array,
    gap_mm: float,
    reach_mm: float,
    slack_mm: float,
    touch_mm: float,
) -> Patch:
    """`reach_mm` is the widest gap along the axis, and `slack_mm` is allowed on every side."""
    frame = frame_about(as_vector(axis))
    points = _touching_points(first, second, frame, reach_mm, slack_mm)
    if not len(points):
        return PASSING
    on_lower_body = first.furthest(axis) if axis[2] >= 0 else second.furthest(-axis)
    outline = _outline(points, frame, float(on_lower_body @ axis), touch_mm)
    if gap_mm < -ROUNDING * touch_mm and len(outline) > 1:
        outline = _near_both(first, second, np.array(outline), axis, touch_mm)
    # The rounding of a pose must not turn two walls into a wedge. But if no vertical plane parts
    # them, the slope is more than rounding.
    if axis[2] and _stays_open(first, second, float(axis[2]), gap_mm):
        level = unit(axis * (1, 1, 0))
        if _gap_along(first, second, level) > -touch_mm:
            axis = level
    return Patch(as_vector(axis), outline)


def is_as_good_as_vertical(first: Body, second: Body, normal: Vector) -> bool:
    """Whether a contact slopes so little that its gap would stay open if a body began to drop."""
    return _stays_open(first, second, normal[2], _gap_along(first, second, np.array(normal)))


def _stays_open(first: Body, second: Body, rise: float, gap_mm: float) -> bool:
    sinking_mm = _SINKING * min(first.radius_mm, second.radius_mm)
    return abs(rise) < min(_VERTICAL_SINE + max(gap_mm, 0) / sinking_mm, NEARLY_VERTICAL_SINE)


def _gap_along(first: Body, second: Body, axis: Array) -> float:
    return float((second.furthest(-axis) - first.furthest(axis)) @ axis)


def _near_both(
    first: Body, second: Body, outline: Array, axis: Array, touch_mm: float
) -> tuple[Vector, ...]:
    """Shifts an outline along the axis, until it is within the touching distance of both bodies.

    Where they overlap, it lies inside one, and the other may slope away from it by more than that.
    """
    most = _exits_mm(_faceted(first, axis), outline, axis) + touch_mm
    least = -_exits_mm(_faceted(second, -axis), outline, -axis) - touch_mm
    # It stays flat, unless the two faces are so twisted that no plane will do.
    shifts = np.clip(min(max(0.0, least.max()), most.min()), least, most)
    return tuple(map(tuple, (outline + shifts[:, None] * axis).tolist()))


def near_patch(first: Body, second: Body, reach_mm: float, touch_mm: float) -> NearPatch | None:
    """As `patch_between`, but as far as `reach_mm`, and with each corner's own gap."""
    gap_mm, normal = separation(first, second, reach_mm, GRAZE * touch_mm)
    if gap_mm >= reach_mm:
        return None
    axis = np.array(normal)
    is_flat_faced = not (is_curved(first) or is_curved(second))
    if (
        is_flat_faced
        and _shared_normal(first.hull, second.hull, axis, gap_mm, GRAZE * touch_mm) is None
    ):
        return None
    frame = frame_about(normal)
    points = _touching_points(first, second, frame, reach_mm, ROUNDING * touch_mm)
    if not len(points):
        return None
    tops_mm, gaps_mm = np.zeros(1), np.array([gap_mm])
    if len(points) > 1:
        tops_mm = _exits_mm(_faceted(first, axis), points, axis)
        gaps_mm = np.maximum(-_exits_mm(_faceted(second, -axis), points, -axis) - tops_mm, gap_mm)
    # The outline will not do: beside a hinge it runs over a face that turns away.
    order = gaps_mm.argsort()
    points, gaps_mm = (points + tops_mm[:, None] * axis)[order], gaps_mm[order]
    are_one = np.abs(points[:, None] - points).max(axis=2) < touch_mm
    is_new = ~np.tril(are_one, -1).any(axis=1)
    return NearPatch(normal, tuple(map(as_vector, points[is_new])), gaps_mm[is_new])


def _exits_mm(hull: Hull, points: Array, direction: Array) -> Array:
    """How far along a direction, from each point, the hull ends."""
    facing = hull.normals @ direction
    is_far_side = facing >= min(_LEAST_FACING, facing.max())
    room = hull.offsets[is_far_side] - points @ hull.normals[is_far_side].T
    exits: Array = (room / facing[is_far_side]).min(axis=1)
    return exits


def _reach_mm(least_gap_mm: float, touch_mm: float, *bodies: Body) -> float:
    """The widest gap at which a point is still part of the contact."""
    thickness_mm = min(body.shape.thickness_mm for body in bodies)
    usual_touch_mm = BRICK_TOUCH_MM * max(body.radius_mm for body in bodies) / BRICK_RADIUS_MM
    beyond_mm = _THIN_BODY_REACH * thickness_mm * max(1, touch_mm / usual_touch_mm)
    return min(touch_mm, max(least_gap_mm, 0) + beyond_mm)


def _shared_normal(
    first: Hull, second: Hull, axis: Array, gap_mm: float, graze_mm: float
) -> Array | None:
    """Where edge meets edge, several faces separate the bodies. None if they can slip past."""
    axes = np.concatenate([first.normals, -second.normals])
    gaps = gaps_along(first, second, axes)
    widest_cosine = (axes[gaps > min(gap_mm, 0) - graze_mm] @ axis).min(initial=1.0)
    tied = axes[gaps > gap_mm - graze_mm]
    if len(tied) < 2:
        return axis if widest_cosine >= SLIPPING_COSINE else None
    cosines = tied @ tied.T
    one, other = tied[list(divmod(int(cosines.argmin()), len(tied)))]
    if widest_cosine < (RIDGE_COSINE if _is_a_ridge(one, other) else SLIPPING_COSINE):
        return None
    return axis if one @ other > SAME_FACE_COSINE else unit(one + other)


def _is_a_ridge(one: Array, other: Array) -> bool:
    """Whether two faces lean together like a roof's, so that they push each other sideways."""
    rise, other_rise = sorted((one[2], other[2]))
    return bool(rise < -_RIDGE_RISE and other_rise > _RIDGE_RISE)


def _touching_points(
    first: Body, second: Body, frame: Array, reach_mm: float, rounding_mm: float
) -> Array:
    axis = frame[2]
    facing = [(first, axis), (second, -axis)]
    if isinstance(second.shape, Sphere):
        facing.reverse()
    for body, direction in facing:
        if (point := _only_point(body, direction, reach_mm)) is not None:
            return point[None]
    one, other = _faceted(first, axis), _faceted(second, -axis)
    # Edges that have run into each other have no reach, and share no face.
    if reach_mm and (shared := _shared_face(one, other, frame)) is not None:
        return shared
    points = np.concatenate(
        [
            _corners_facing(one, other, axis, reach_mm, rounding_mm),
            _corners_facing(other, one, -axis, reach_mm, rounding_mm),
            _edge_crossings(one, other, frame, reach_mm),
        ]
    )
    lines = [line for body, way in facing if (line := _side_line(body, way)) is not None]
    return _along_lines(points, lines, axis, reach_mm) if lines and len(points) else points


def _shared_face(lower: Hull, upper: Hull, frame: Array) -> Array | None:
    """Where two dressed faces lie flat on each other, as most do in masonry: their overlap."""
    outlines, origin = [], lower.corners[0]
    for hull, sense in (lower, 1), (upper, -1):
        cosines = (hull.normals @ (sense * frame[2])).tolist()
        *_, next_cosine, cosine = sorted(cosines)
        if cosine < _FLAT_COSINE or next_cosine > _LEAST_FACING:
            return None
        corners = ((hull.corners - origin) @ frame[:2].T).tolist()
        outlines.append([corners[corner] for corner in hull.faces[cosines.index(cosine)][::sense]])
    shared = overlap(*outlines)
    return np.array(shared) @ frame[:2] + origin if len(shared) > 2 else None


def _corners_facing(
    hull: Hull, other: Hull, direction: Array, reach_mm: float, rounding_mm: float
) -> Array:
    """The corners from which a ray enters the other hull within reach (Cyrus-Beck clipping)."""
    room = other.offsets + rounding_mm - hull.corners @ other.normals.T
    closing = other.normals @ direction
    is_entry = closing < 0
    distances = room / (closing + np.where(is_entry, -_TINY, _TINY))
    enters, leaves = distances[:, is_entry].max(axis=1), distances[:, ~is_entry].min(axis=1)
    facing: Array = hull.corners[enters <= np.minimum(leaves, reach_mm)]
    return facing


def _edge_crossings(lower: Hull, upper: Hull, frame: Array, reach_mm: float) -> Array:
    """The points of `lower` at which, seen along the frame's z, edges cross within reach."""
    origin = lower.corners[0]
    below, above = (lower.corners - origin) @ frame.T, (upper.corners - origin) @ frame.T
    is_near = below[:, 2] >= above[:, 2].min() - reach_mm
    starts, ends = below[lower.edges[is_near[lower.edges].any(axis=1)].T]
    is_near = above[:, 2] <= below[:, 2].max() + reach_mm
    other_starts, other_ends = above[upper.edges[is_near[upper.edges].any(axis=1)].T]
    # Each array from here on has a row for each lower edge, and a column for each upper one.
    spans, other_spans = (ends - starts)[:, None], other_ends - other_starts
    apart = other_starts - starts[:, None]
    area = _area(spans, other_spans)
    lengths_squared = (spans * spans).sum(axis=2) * (other_spans * other_spans).sum(axis=1)
    are_skew = area * area > _LEAST_CROSSING_SINE**2 * lengths_squared
    area[~are_skew] = 1.0
    share, other_share = _area(apart, other_spans) / area, _area(apart, spans) / area
    gaps = apart[..., 2] + other_share * other_spans[:, 2] - share * spans[..., 2]
    are_within_both = np.maximum(np.abs(share - 0.5), np.abs(other_share - 0.5)) <= 0.5
    rows, columns = (are_skew & are_within_both & (gaps <= reach_mm)).nonzero()
    crossings: Array = (starts[rows] + share[rows, columns, None] * spans[rows, 0]) @ frame + origin
    return crossings


def _area(first: Array, second: Array) -> Array:
    """The z of the cross product."""
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def _only_point(body: Body, direction: Array, reach_mm: float) -> Array | None:
    """Where a sphere touches, or a cylinder that stands on its rim."""
    if isinstance(body.shape, Cylinder):
        x, y, z = (direction @ body.rotation).tolist()
        lifts_mm = (2 * body.shape.radius_mm * math.hypot(x, y), body.shape.height_mm * abs(z))
        return body.furthest(direction) if min(lifts_mm) > reach_mm else None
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


def _along_lines(points: Array, lines: list[Array], normal: Array, reach_mm: float) -> Array:
    """Narrows a contact to the line of a lying cylinder, or to the crossing of two."""
    start, end = lines[0]
    along = unit(end - start)
    places = (points - start) @ along
    if len(lines) == 2:
        other_start, other_end = lines[1]
        sideways = cross(normal, unit(other_end - other_start))
        if abs(along @ sideways) * np.ptp(places) > reach_mm:
            places = np.array([(other_start - start) @ sideways / (along @ sideways)])
    narrowed: Array = start + np.outer((places.min(), places.max()), along)
    return narrowed


def _faceted(body: Body, direction: Array) -> Hull:
    """The hull. That of a cylinder is fine, and has an edge where it faces the direction."""
    if not isinstance(body.shape, Cylinder):
        return body.hull
    x, y, _ = (direction @ body.rotation).tolist()
    cos, sin = math.cos(math.atan2(y, x)), math.sin(math.atan2(y, x))
    rotation = body.rotation @ ((cos, -sin, 0), (sin, cos, 0), (0, 0, 1))
    fine = prism(body.shape.radius_mm, body.shape.height_mm, END_SIDES)
    return fine.posed(rotation, np.array(body.at))


def _outline(points: Array, frame: Array, height: float, touch_mm: float) -> tuple[Vector, ...]:
    """The convex outline of the points, projected on the plane at a height along the frame's z."""
    in_plane = (points - points[0]) @ frame[:2].T
    corners = points[convex_order(in_plane.tolist(), GRAZE * touch_mm)]
    projected = corners - (corners @ frame[2] - height)[:, None] * frame[2]
    return tuple(map(tuple, projected.tolist()))
