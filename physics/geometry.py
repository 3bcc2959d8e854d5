"""Gaps, overlaps and rays."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from physics.body import TABLE, Body
from physics.hulls import Hull
from physics.level_boxes import side_gaps
from physics.vectors import DOWN, UP, Array, Vector, as_vector, cross

# A face is a steadier normal than a pair of edges, so it wins when they are this close.
_FACE_PREFERENCE_MM = 0.005
_PARALLEL_SINE = 1e-3


@dataclass(frozen=True, slots=True)
class Hit:
    """Where a ray first meets a body, or the table."""

    index: int
    point: Vector
    normal: Vector
    distance_mm: float


def separation(first: Body, second: Body, enough_mm: float = math.inf) -> tuple[float, Vector]:
    """The widest gap along any axis, and that axis, pointing from `first` to `second`.

    A negative gap is the depth of an overlap. The search stops at any gap over `enough_mm`.
    """
    if not (first.level_box and second.level_box):
        return hull_separation(first.hull, second.hull, enough_mm)
    beside, x, y = max(side_gaps(first.level_box, second.level_box))
    above, below = (
        second.level_box.bottom - first.level_box.top,
        first.level_box.bottom - second.level_box.top,
    )
    return max((above, UP), (below, DOWN), (beside, (x, y, 0.0)))


def gap_mm(first: Body, second: Body) -> float:
    """Negative when they overlap. Never more than their distance, and equal to it at a face."""
    return separation(first, second)[0]


def hull_separation(first: Hull, second: Hull, enough_mm: float) -> tuple[float, Vector]:
    gap, axis = _widest_gap(first, second, np.concatenate([first.normals, -second.normals]))
    if gap > enough_mm:
        return gap, axis
    across = cross(first.edge_directions[:, None], second.edge_directions[None]).reshape(-1, 3)
    sines = np.sqrt((across * across).sum(axis=1))
    skew = sines > _PARALLEL_SINE
    across = across[skew] / sines[skew, None]
    edge_gap, edge_axis = _widest_gap(first, second, np.concatenate([across, -across]))
    return (edge_gap, edge_axis) if edge_gap > gap + _FACE_PREFERENCE_MM else (gap, axis)


def near_pairs(bodies: Sequence[Body], within_mm: float) -> list[tuple[int, int]]:
    """The pairs whose bounding boxes come that close, in order, the lower index first."""
    if not bodies:
        return []
    bounds = np.array([body.bounds[0] + body.bounds[1] for body in bodies]).T
    reaches = (bounds[:3, :, None] <= bounds[3:, None, :] + within_mm).all(axis=0)
    firsts, seconds = (reaches & reaches.T).nonzero()
    return [(a, b) for a, b in zip(firsts.tolist(), seconds.tolist(), strict=True) if a < b]


def overlaps(bodies: Sequence[Body], allowed_mm: float) -> Iterator[tuple[int, int, float]]:
    """Each pair that overlaps by more than is allowed, with the depth. `TABLE` comes first."""
    for index, body in enumerate(bodies):
        if body.bounds[0][2] < -allowed_mm:
            yield TABLE, index, -body.bounds[0][2]
    for first, second in near_pairs(bodies, -allowed_mm):
        gap, _ = separation(bodies[first], bodies[second], -allowed_mm)
        if gap < -allowed_mm:
            yield first, second, -gap


def pick(bodies: Sequence[Body], origin: Vector, direction: Vector) -> Hit | None:
    """The first body that a ray enters, or else the table. None if it meets neither."""
    start, heading = np.array(origin, float), np.array(direction) / math.hypot(*direction)
    entries = []
    if heading[2] < 0 <= start[2]:
        entries.append((float(-start[2] / heading[2]), TABLE, UP))
    for index in _beside_ray(bodies, start, heading):
        if entry := _ray_entry(bodies[index].hull, start, heading):
            entries.append((entry[0], index, entry[1]))
    if not entries:
        return None
    distance, index, normal = min(entries)
    return Hit(index, as_vector(start + distance * heading), normal, distance)


def _widest_gap(first: Hull, second: Hull, axes: Array) -> tuple[float, Vector]:
    gaps = (second.corners @ axes.T).min(axis=0) - (first.corners @ axes.T).max(axis=0)
    widest = gaps.argmax()
    return float(gaps[widest]), as_vector(axes[widest])


def _beside_ray(bodies: Sequence[Body], start: Array, heading: Array) -> list[int]:
    origins = np.array([body.at for body in bodies]).reshape(-1, 3)
    misses = np.linalg.norm(cross(origins - start, heading), axis=1)
    indexes: list[int] = np.flatnonzero(misses <= [b.shape.reach_mm for b in bodies]).tolist()
    return indexes


def _ray_entry(hull: Hull, start: Array, heading: Array) -> tuple[float, Vector] | None:
    room, closing = hull.offsets - hull.normals @ start, hull.normals @ heading
    if (room[closing == 0] < 0).any():
        return None
    distances = room / np.where(closing == 0, 1.0, closing)
    face = np.where(closing < 0, distances, -np.inf).argmax()
    if not 0 <= distances[face] <= distances[closing > 0].min():
        return None
    return float(distances[face]), as_vector(hull.normals[face])
