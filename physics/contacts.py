"""Who touches whom, and over what area, from geometry alone.

One body is pushed into the other by the touching distance, along the axis that best separates
them. The outline of their overlap is the contact.
"""

import functools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from physics.body import TABLE, Body
from physics.geometry import hull_separation, near_pairs
from physics.hulls import Hull
from physics.level_boxes import LevelBox, Outline, convex_order, side_gaps
from physics.settings import PhysicsSettings
from physics.shapes import DOME_SIDES, Dome
from physics.vectors import DOWN, UP, Array, Vector, cross

_CACHED_PAIRS = 4096
_ROUNDING_MM = 1e-6
_LEAST_CORNER_MM2 = 1e-4
# Sides that meet at more than 45 degrees make a corner.
_CORNER_COSINE = math.sqrt(0.5)

_Patch = tuple[Vector, tuple[Vector, ...]]


class Contact(NamedTuple):
    """`first` pushes `second` along `normal`, anywhere within the convex outline `points`."""

    first: int  # May be `TABLE`. Always less than `second`.
    second: int
    normal: Vector
    points: tuple[Vector, ...]


def find_contacts(
    bodies: Sequence[Body], settings: PhysicsSettings, among: Sequence[int] | None = None
) -> list[Contact]:
    """Every contact that could carry a load, the table's included.

    Level bodies that meet only edge to edge have none; `gap_mm` tells whether they touch at all.
    With `among`, a rising list of indexes, all other bodies are ignored.
    """
    touch_mm = settings.touch_mm
    indexes = range(len(bodies)) if among is None else among
    contacts = [
        Contact(TABLE, index, UP, _on_table(bodies[index], touch_mm))
        for index in indexes
        if bodies[index].bounds[0][2] < touch_mm
    ]
    for one, other in near_pairs([bodies[index] for index in indexes], touch_mm):
        first, second = indexes[one], indexes[other]
        if patch := _patch(bodies[first], bodies[second], settings):
            contacts.append(Contact(first, second, *patch))
    return contacts


def contacts_of_last(bodies: Sequence[Body], settings: PhysicsSettings) -> list[Contact]:
    """The contacts that the last body adds to those of the others."""
    last, touch_mm = len(bodies) - 1, settings.touch_mm
    (x0, y0, z0), (x1, y1, z1) = bodies[last].bounds
    contacts = []
    if z0 < touch_mm:
        contacts.append(Contact(TABLE, last, UP, _on_table(bodies[last], touch_mm)))
    for index in range(last):
        least, most = bodies[index].bounds
        gaps = (
            least[0] - x1,
            least[1] - y1,
            least[2] - z1,
            x0 - most[0],
            y0 - most[1],
            z0 - most[2],
        )
        if max(gaps) <= touch_mm and (patch := _patch(bodies[index], bodies[last], settings)):
            contacts.append(Contact(index, last, *patch))
    return contacts


def _patch(first: Body, second: Body, settings: PhysicsSettings) -> _Patch | None:
    one, other, touch_mm = first.level_box, second.level_box, settings.touch_mm
    if one and other:
        return _between_slabs(one, other, touch_mm)
    if one and _is_dome_on(second, one, touch_mm):
        return _level_patch(UP, one.clip(_rim(second)), one.top)
    if other and _is_dome_on(first, other, touch_mm):
        return _level_patch(DOWN, other.clip(_rim(first)), other.top)
    return _between_hulls(first, second, touch_mm, settings.level_deg)


def _between_slabs(first: LevelBox, second: LevelBox, touch_mm: float) -> _Patch | None:
    gaps = side_gaps(first, second)
    beside, x, y = max(gaps)
    above = max(second.bottom - first.top, first.bottom - second.top)
    if max(beside, above) >= touch_mm or min(beside, above) > -touch_mm:
        return None
    if above > beside:
        lower, upper = (first, second) if first.bottom < second.bottom else (second, first)
        return _level_patch(UP if lower is first else DOWN, lower.clip(upper.outline()), lower.top)
    if any(gap > -touch_mm and abs(u * x + v * y) < _CORNER_COSINE for gap, u, v in gaps):
        return None
    return _side_patch(first, second, x, y, touch_mm)


def _level_patch(normal: Vector, outline: Outline, height: float) -> _Patch | None:
    return (normal, tuple([(x, y, height) for x, y in outline])) if outline else None


def _side_patch(
    first: LevelBox, second: LevelBox, x: float, y: float, touch_mm: float
) -> _Patch | None:
    overlap = first.clip([(u - x * touch_mm, v - y * touch_mm) for u, v in second.outline()])
    if not overlap:
        return None
    depth = max(u * x + v * y for u, v in overlap)
    along = [v * x - u * y for u, v in overlap]
    left, right = [(depth * x - end * y, depth * y + end * x) for end in (min(along), max(along))]
    bottom, top = max(first.bottom, second.bottom), min(first.top, second.top)
    return (x, y, 0.0), ((*left, bottom), (*right, bottom), (*right, top), (*left, top))


def _is_dome_on(body: Body, slab: LevelBox, touch_mm: float) -> bool:
    return isinstance(body.shape, Dome) and body.is_flat and abs(body.at[2] - slab.top) < touch_mm


def _rim(dome: Body) -> Outline:
    return [(x, y) for x, y, _ in dome.corners[:DOME_SIDES].tolist()]


def _on_table(body: Body, touch_mm: float) -> tuple[Vector, ...]:
    if body.level_box:
        return tuple([(x, y, 0.0) for x, y in body.level_box.outline()])
    sunk = _edges_inside(body.hull, np.array([UP]), np.array([touch_mm]))
    return _flattened(sunk, np.array(UP), 0.0)


@functools.lru_cache(maxsize=_CACHED_PAIRS)
def _between_hulls(first: Body, second: Body, touch_mm: float, level_deg: float) -> _Patch | None:
    one, other = first.hull, second.hull
    gap, normal = hull_separation(one, other, touch_mm)
    if gap >= touch_mm:
        return None
    axis = np.array(normal)
    if max(first.tilt_deg, second.tilt_deg) < level_deg:
        # Edges that only graze slip past each other however deep they are pushed.
        deep = _shifted(other, -axis * (gap + 2 * touch_mm))
        if hull_separation(one, deep, -touch_mm)[0] > -touch_mm:
            return None
    pushed = _shifted(other, -axis * touch_mm)
    overlap = np.concatenate(
        [
            _edges_inside(pushed, one.normals, one.offsets),
            _edges_inside(one, pushed.normals, pushed.offsets),
        ]
    )
    if not len(overlap):
        return None
    return normal, _flattened(overlap, axis, float((one.corners @ axis).max()))


def _shifted(hull: Hull, shift: Array) -> Hull:
    return replace(hull, corners=hull.corners + shift, offsets=hull.offsets + hull.normals @ shift)


def _edges_inside(hull: Hull, normals: Array, offsets: Array) -> Array:
    """The ends of the parts of a hull's edges that lie behind all the planes."""
    beyond = hull.corners @ normals.T - (offsets + _ROUNDING_MM)
    tails, heads = hull.edges.T
    at_tail, at_head = beyond[tails], beyond[heads]
    tail_is_out, head_is_out = at_tail > 0, at_head > 0
    crossing = at_tail / np.where(at_tail == at_head, 1.0, at_tail - at_head)
    enters = np.where(tail_is_out, crossing, 0.0).max(axis=1)
    leaves = np.where(head_is_out, crossing, 1.0).min(axis=1)
    kept = (enters <= leaves) & ~(tail_is_out & head_is_out).any(axis=1)
    starts = hull.corners[tails[kept]]
    spans = hull.corners[heads[kept]] - starts
    return np.concatenate([starts + spans * share[kept, None] for share in (enters, leaves)])


def _flattened(points: Array, normal: Array, offset: float) -> tuple[Vector, ...]:
    """The convex outline of the points' shadows on a plane."""
    across = cross(normal, np.eye(3)[np.abs(normal).argmin()])
    in_plane = (points - points[0]) @ np.array([across, cross(normal, across)]).T
    corners = points[convex_order(in_plane.tolist(), _LEAST_CORNER_MM2)]
    shadows = corners - np.outer(corners @ normal - offset, normal)
    return tuple(map(tuple, shadows.tolist()))
