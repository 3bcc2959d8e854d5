"""Gaps, overlaps and rays."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from physics.body import TABLE, Body
from physics.curved import curved_separation, is_curved
from physics.hulls import Hull
from physics.level_boxes import side_gaps
from physics.tolerances import GRAZE, PARALLEL_SINE
from physics.vectors import DOWN, UP, Array, Vector, as_vector, cross, unit

# Up to here, trying every pair of edges is quicker than ruling some out.
_FEW_EDGE_PAIRS = 200
# Near pairs are found by a plain loop, by one array of all pairs, or by sweep and prune.
_MOST_BODIES_FOR_A_LOOP, _MOST_BODIES_FOR_ONE_ARRAY = 8, 100
_BODIES_A_BATCH = 25


@dataclass(frozen=True, slots=True)
class Hit:
    """Where a ray first meets a body, or the table."""

    index: int
    point: Vector
    normal: Vector
    distance_mm: float


def separation(
    first: Body, second: Body, enough_mm: float = math.inf, tie_mm: float | None = None
) -> tuple[float, Vector]:
    """The widest gap along any axis, and that axis, pointing from `first` to `second`.

    This is the separating axis test. A negative gap is the depth of an overlap. The search stops
    at any gap over `enough_mm`. A face gives a steadier axis than two edges, so it wins if its gap
    is within `tie_mm` of theirs.
    """
    one, other = first.level_box, second.level_box
    if one and other:
        beside, x, y = max(side_gaps(one, other))
        above, below = other.bottom - one.top, one.bottom - other.top
        return max((above, UP), (below, DOWN), (beside, (x, y, 0.0)))
    if tie_mm is None:
        tie_mm = GRAZE * min(first.fine_touch_mm, second.fine_touch_mm)
    if is_curved(first) or is_curved(second):
        return curved_separation(first, second, enough_mm, tie_mm)
    return hull_separation(first.hull, second.hull, enough_mm, tie_mm)


def gap_mm(first: Body, second: Body) -> float:
    """Negative when they overlap. Never more than their distance, and equal to it at a face."""
    return separation(first, second)[0]


def hull_separation(
    first: Hull, second: Hull, enough_mm: float, tie_mm: float
) -> tuple[float, Vector]:
    """As `separation`, for two polyhedra."""
    gap, axis = _widest_gap(first, second, np.concatenate([first.normals, -second.normals]))
    if gap > enough_mm:
        return gap, axis
    across = _across_edges(first, second)
    sines = np.sqrt((across * across).sum(axis=1))
    skew = sines > PARALLEL_SINE
    if not skew.any():
        return gap, axis
    across = across[skew] / sines[skew, None]
    edge_gap, edge_axis = _widest_gap(first, second, np.concatenate([across, -across]))
    return (edge_gap, edge_axis) if edge_gap > gap + tie_mm else (gap, axis)


def _across_edges(first: Hull, second: Hull) -> Array:
    """The cross products of the pairs of edges that could touch."""
    if len(first.edge_directions) * len(second.edge_directions) <= _FEW_EDGE_PAIRS:
        return cross(first.edge_directions[:, None], second.edge_directions[None]).reshape(-1, 3)
    # Two edges can touch only if the arcs between their faces' normals cross (the Gauss map).
    a, b = first.normals[first.edge_faces.T]
    c, d = -second.normals[second.edge_faces.T]
    along_first, along_second = unit(cross(b, a)), unit(cross(d, c))
    c_side, d_side = along_first @ c.T, along_first @ d.T
    a_side, b_side = a @ along_second.T, b @ along_second.T
    ones, others = ((c_side * d_side < 0) & (a_side * b_side < 0) & (c_side * b_side > 0)).nonzero()
    return cross(along_first[ones], along_second[others])


def are_near(first: Body, second: Body, within_mm: float) -> bool:
    """Whether their bounding boxes come that close."""
    (x0, y0, z0), (x1, y1, z1) = first.bounds
    (u0, v0, w0), (u1, v1, w1) = second.bounds
    return (
        z0 <= w1 + within_mm
        and w0 <= z1 + within_mm
        and x0 <= u1 + within_mm
        and u0 <= x1 + within_mm
        and y0 <= v1 + within_mm
        and v0 <= y1 + within_mm
    )


def near_pairs(bodies: Sequence[Body], within_mm: float) -> list[tuple[int, int]]:
    """The pairs whose bounding boxes come that close, in order, the lower index first."""
    return sorted(itertools.chain.from_iterable(_near_batches(bodies, within_mm)))


def _near_batches(bodies: Sequence[Body], within_mm: float) -> Iterator[list[tuple[int, int]]]:
    """A few at a time, as bodies that all lie in one place make millions of pairs."""
    if len(bodies) <= _MOST_BODIES_FOR_A_LOOP:
        pairs = itertools.combinations(range(len(bodies)), 2)
        yield [(a, b) for a, b in pairs if are_near(bodies[a], bodies[b], within_mm)]
        return
    bounds = np.array([body.bounds[0] + body.bounds[1] for body in bodies]).T
    least, most = bounds[:3], bounds[3:] + within_mm
    if len(bodies) <= _MOST_BODIES_FOR_ONE_ARRAY:
        reaches = (least[:, :, None] <= most[:, None, :]).all(axis=0)
        firsts, seconds = (reaches & reaches.T).nonzero()
        is_rising = firsts < seconds
        yield list(zip(firsts[is_rising].tolist(), seconds[is_rising].tolist(), strict=True))
        return
    # Sorted along an axis, each body can meet only a run of those that follow it.
    orders = least.argsort(axis=1, kind="stable")
    ends = [np.searchsorted(least[k, orders[k]], most[k, orders[k]], "right") for k in range(3)]
    axis = min(range(3), key=lambda k: ends[k].sum())
    for places in np.array_split(np.arange(len(bodies)), len(bodies) // _BODIES_A_BATCH):
        runs = (ends[axis][places] - places - 1).clip(0)
        starts = np.repeat(places, runs)
        followers = starts + 1 + np.arange(len(starts)) - np.repeat(runs.cumsum() - runs, runs)
        ones, others = orders[axis][starts], orders[axis][followers]
        meet = ((least[:, ones] <= most[:, others]) & (least[:, others] <= most[:, ones])).all(0)
        yield sorted(map(tuple, np.sort([ones[meet], others[meet]], axis=0).T.tolist()))


def overlaps(bodies: Sequence[Body], allowed_mm: float) -> Iterator[tuple[int, int, float]]:
    """Each pair that overlaps by more than is allowed, with the depth. `TABLE` comes first.

    The parts of a group may overlap.
    """
    for index, body in enumerate(bodies):
        if body.bounds[0][2] < -allowed_mm:
            yield TABLE, index, -body.bounds[0][2]
    for first, second in itertools.chain.from_iterable(_near_batches(bodies, -allowed_mm)):
        if bodies[first].is_joined_to(bodies[second]):
            continue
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


def gaps_along(first: Hull, second: Hull, axes: Array) -> Array:
    """For each axis, how far `second` begins beyond the end of `first`."""
    gaps: Array = (second.corners @ axes.T).min(axis=0) - (first.corners @ axes.T).max(axis=0)
    return gaps


def _widest_gap(first: Hull, second: Hull, axes: Array) -> tuple[float, Vector]:
    gaps = gaps_along(first, second, axes)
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
