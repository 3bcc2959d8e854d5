"""Proofs that need no solver: each body hands its load straight on to those beneath it.

Every push is then parallel to a load that is really there, so none is invented. For one body on
one joint this is the only way, and failure is a proof too.
"""

import math
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple, TypeVar

from physics.joints import Cluster, Joint
from physics.levers import LEAST_RISE
from physics.outlines import Point, convex_order
from physics.vectors import Array, Vector, opposite

# A force in grams, and its moment about the origin in gram-millimetres.
Load = tuple[float, float, float, float, float, float]
# A mass in grams, and that mass times the x, y and z of its centre.
Lump = tuple[float, float, float, float]
# A support's share of a load, and that share times the x and y at which it acts.
_Part = tuple[float, float, float]
_Number = TypeVar("_Number", float, Array)

NO_LOAD: Load = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
_ROUNDING = 1e-13
# Friction resists a twist at this share of a joint's span from its middle. That is the mean arm of
# an even pressure along a line. A wider joint resists more.
_TWISTING_ARM = 1 / 4


class Support(NamedTuple):
    """A joint that could carry a body."""

    joint: Joint
    lower: int  # The body beneath.
    upward: Vector  # The joint's normal, turned upwards.
    middle: Vector  # The mean of the joint's corners.


# Bodies with their supports, each before those that carry it.
Order = Sequence[tuple[int, list[Support]]]


def plus(one: Load, other: Load) -> Load:
    """The sum of two loads."""
    fx, fy, fz, mx, my, mz = one
    gx, gy, gz, nx, ny, nz = other
    return (fx + gx, fy + gy, fz + gz, mx + nx, my + ny, mz + nz)


def minus(one: Load, other: Load) -> Load:
    """What is left of a load without a part of it."""
    fx, fy, fz, mx, my, mz = one
    gx, gy, gz, nx, ny, nz = other
    return (fx - gx, fy - gy, fz - gz, mx - nx, my - ny, mz - nz)


def weight_of(lump: Lump, gravity: Vector) -> Load:
    """The load of a mass, under a gravity that is given in g."""
    (mass_g, x, y, z), (gx, gy, gz) = lump, gravity
    return mass_g * gx, mass_g * gy, mass_g * gz, y * gz - z * gy, z * gx - x * gz, x * gy - y * gx


def from_the_top(cluster: Cluster) -> Order | None:
    """The members in the order in which they hand their loads down. None if there is a ring."""
    if len(cluster.joints) == 1:  # Most clusters are one body on one joint, with nothing to sort.
        support, upper = as_support(cluster.joints[0])
        return [
            (cluster.members[0], [support] if _carries(support, upper, cluster.members) else [])
        ]
    supports: dict[int, list[Support]] = {member: [] for member in cluster.members}
    carried = dict.fromkeys(cluster.members, 0)
    for joint in cluster.joints:
        support, upper = as_support(joint)
        if _carries(support, upper, supports):
            supports[upper].append(support)
            if support.lower in carried:
                carried[support.lower] += 1
    # Kahn's topological sort.
    order = [member for member in cluster.members if not carried[member]]
    for member in order:
        for _, lower, _, _ in supports[member]:
            if lower in carried:
                carried[lower] -= 1
                if not carried[lower]:
                    order.append(lower)
    return [(each, supports[each]) for each in order] if len(order) == len(supports) else None


def as_support(joint: Joint) -> tuple[Support, int]:
    """The joint as its upper body sees it, and that body."""
    sum_x = sum_y = sum_z = 0.0
    for x, y, z in joint.points:
        sum_x, sum_y, sum_z = sum_x + x, sum_y + y, sum_z + z
    count = len(joint.points)
    middle = (sum_x / count, sum_y / count, sum_z / count)
    if joint.normal[2] < 0:
        return Support(joint, joint.second, opposite(joint.normal), middle), joint.first
    return Support(joint, joint.first, joint.normal, middle), joint.second


def _carries(support: Support, upper: int, members: Container[int]) -> bool:
    return support.upward[2] > LEAST_RISE and upper in members


def hands_down(
    order: Order,
    loads: Mapping[int, Load],
    edge_mm: float,
    handed: Mapping[int, list[tuple[int, Load]]] | None = None,
) -> bool:
    """Whether every load reaches the base. One that misses by under `edge_mm` does.

    A negative `edge_mm` asks for room to spare: each load must pass that far inside its joint.
    Each body's list in `handed` gets the loads that are handed to it, and by whom.
    """
    loads = dict(loads)
    for member, supports in order:
        fx, fy, fz, mx, my, mz = loads[member]
        if fz >= 0:
            return False
        # Everything is projected along the force on z = 0. The force runs along (east, north, 1)
        # and meets that plane at (x, y). What is left of its moment is a twist about z.
        east, north = fx / fz, fy / fz
        x, y = -my / fz, mx / fz
        twist = mz - x * fy + y * fx
        bearing = _gripping(supports, east, north, twist / fz, abs(edge_mm))
        reaches, parts = _divided(bearing, x, y, east, north, edge_mm)
        if not reaches:
            return False
        for (_, lower, _, _), (share, share_x, share_y) in zip(bearing, parts, strict=True):
            if lower in loads:
                force = (share * fx, share * fy, share * fz)
                moment = (share_y * fz, -share_x * fz, share_x * fy - share_y * fx + share * twist)
                loads[lower] = plus(loads[lower], load := force + moment)
                if handed:
                    handed[lower].append((member, load))
    return True


def _gripping(
    supports: list[Support], east: float, north: float, twist_mm: float, edge_mm: float
) -> list[Support]:
    """Those that friction lets push along (east, north, 1), and resist a blow's twist."""
    least_squared = (east * east + north * north + 1) * (1 - _ROUNDING)
    is_twisted, gripping = abs(twist_mm) > edge_mm, []
    for support in supports:
        joint, _, (x, y, z), _ = support
        pressing, friction = x * east + y * north + z, joint.friction
        if is_twisted:
            span_mm = math.dist(joint.points[0], joint.points[len(joint.points) // 2])
            friction -= abs(twist_mm) / (_TWISTING_ARM * (span_mm + edge_mm))
        slips = pressing * abs(pressing) * (1 + friction * friction) < least_squared
        if friction >= 0 and not slips:
            gripping.append(support)
    return gripping


def _divided(
    supports: list[Support], x: float, y: float, east: float, north: float, edge_mm: float
) -> tuple[bool, list[_Part]]:
    """Whether the supports can share a load that runs through (x, y, 0), and each one's part."""
    outlines = [
        [(px - pz * east, py - pz * north) for px, py, pz in joint.points]
        for joint, _, _, _ in supports
    ]
    if len(supports) < 2:
        return bool(supports) and covers(outlines[0], x, y, edge_mm), [(1.0, x, y)]
    if len(supports) == 2:
        (ax, ay, az), (bx, by, bz) = supports[0].middle, supports[1].middle
        middles = (ax - az * east, ay - az * north), (bx - bz * east, by - bz * north)
        fits, parts = _by_lever_rule(outlines, *middles, x, y, edge_mm)
        if edge_mm < 0 or fits:  # `_shares` loads the very corners, and leaves no room.
            return fits, parts
    shares = _shares([point for outline in outlines for point in outline], x, y, edge_mm)
    parts, each = [], iter(shares)
    for outline in outlines:
        total = sum_x = sum_y = 0.0
        for (px, py), share in zip(outline, each, strict=False):
            total, sum_x, sum_y = total + share, sum_x + share * px, sum_y + share * py
        parts.append((total, sum_x, sum_y))
    return bool(shares) and edge_mm >= 0, parts


def _by_lever_rule(
    outlines: list[list[Point]], first: Point, second: Point, x: float, y: float, edge_mm: float
) -> tuple[bool, list[_Part]]:
    """Shares a load between two joints with these middles. Each part acts equally far off them."""
    (ax, ay), (bx, by) = first, second
    span_x, span_y = bx - ax, by - ay
    share = lever_share(x - ax, y - ay, span_x, span_y)
    ax, ay = x - share * span_x, y - share * span_y
    bx, by, rest = ax + span_x, ay + span_y, 1 - share
    fits = covers(outlines[0], ax, ay, edge_mm) and covers(outlines[1], bx, by, edge_mm)
    return fits, [(rest, rest * ax, rest * ay), (share, share * bx, share * by)]


def lever_share(x: _Number, y: _Number, span_x: _Number, span_y: _Number) -> _Number:
    """The share of a load at (x, y) from one support that goes to another, a span away."""
    along = (x * span_x + y * span_y) / (span_x**2 + span_y**2 + _ROUNDING)
    return (abs(along) - abs(along - 1) + 1) / 2  # Clamped to lie from 0 to 1.


def _shares(points: list[Point], x: float, y: float, edge_mm: float) -> list[float]:
    """Shares of a load for the points, which put it at (x, y). Empty if that is outside them.

    The ray from the points' mean through (x, y) leaves their outline through one side. The load is
    a mix of an even load on all points and a load on that side's two ends.
    """
    mean_x, mean_y = (sum(places) / len(points) for places in zip(*points, strict=True))
    outline = convex_order(points)
    if not covers([points[index] for index in outline], x, y, edge_mm):
        return []
    # How far each corner lies to the left of the ray. Sides that are in line differ only in this.
    left = [(x - mean_x) * (v - mean_y) - (y - mean_y) * (u - mean_x) for u, v in points]
    sides = []
    for start, end in zip(outline, [*outline[1:], outline[0]], strict=True):
        (ax, ay), (bx, by) = points[start], points[end]
        room = (bx - ax) * (mean_y - ay) - (by - ay) * (mean_x - ax)
        if room > edge_mm * math.hypot(bx - ax, by - ay):
            # How far (x, y) lies towards the side: 0 at the mean, and 1 on the side.
            outward = 1 - ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / room
            sides.append((min(-left[start], left[end]), outward, start, end))
    if len(sides) == len(outline):
        _, outward, start, end = max(sides)
    else:  # The points lie in a line.
        start = max(outline, key=lambda index: math.dist(points[index], (mean_x, mean_y)))
        outward, end = 1.0, max(outline, key=lambda index: math.dist(points[index], points[start]))
    outward = min(1.0, max(outward, _ROUNDING))
    (ax, ay), (bx, by) = points[start], points[end]
    at_x, at_y = mean_x + (x - mean_x) / outward - ax, mean_y + (y - mean_y) / outward - ay
    along = (at_x * (bx - ax) + at_y * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2 or 1.0)
    along = min(1.0, max(along, 0.0))
    shares = [(1 - outward) / len(points)] * len(points)
    shares[start] += outward * (1 - along)
    shares[end] += outward * along
    return shares


def covers(outline: Sequence[Point], x: float, y: float, edge_mm: float) -> bool:
    """Whether a point lies in a convex outline that is grown by `edge_mm`, or shrunk if negative.

    The outline may run either way round.
    """
    left = right = False
    last_x, last_y = outline[-1]
    for next_x, next_y in outline:
        along_x, along_y = next_x - last_x, next_y - last_y
        side = along_x * (y - last_y) - along_y * (x - last_x)
        slack = edge_mm * (along_x * along_x + along_y * along_y + edge_mm * edge_mm) ** 0.5
        left, right = left or side > slack, right or side < -slack
        last_x, last_y = next_x, next_y
    if left or right:
        return left != right
    xs, ys = [u for u, _ in outline], [v for _, v in outline]  # The outline is a line or a point.
    return min(xs) - edge_mm <= x <= max(xs) + edge_mm and (
        min(ys) - edge_mm <= y <= max(ys) + edge_mm
    )
