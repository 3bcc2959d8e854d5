"""Contacts as the statics sees them: between rigid bodies, with a friction, and in clusters.

A cluster is a biconnected part of the graph of contacts, in which all that is fixed counts as the
table. It rests on the rest through one body alone, its base, and so passes on just the sum of its
loads. Each cluster can therefore be judged by itself, and most are one body on one contact.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from physics.body import TABLE, Body
from physics.contacts import Contact
from physics.patches import NEARLY_VERTICAL_SINE, is_as_good_as_vertical
from physics.settings import PhysicsSettings
from physics.vectors import DOWN, Vector

# In the plane xz, a joint whose normal is this close to y carries nothing.
_ALONG_Y = 1e-6
# A joint whose normal is closer to level than this is upright, and has no lower side.
UPRIGHT = 1e-6


class Joint(NamedTuple):
    """A contact between two rigid bodies, each named by its first piece."""

    first: int
    second: int
    normal: Vector
    points: tuple[Vector, ...]
    friction: float
    contact: Contact
    # Whether it slopes, but too little to bear a body that begins to drop.
    is_all_but_upright: bool = False

    def lower_and_upper(self, gravity: Vector = DOWN) -> tuple[int, int] | None:
        """The body that could bear the other, and that other. None if the joint is upright."""
        first, second, (x, y, z), _, _, _, is_all_but_upright = self
        rise = -(x * gravity[0] + y * gravity[1] + (0.0 if is_all_but_upright else z * gravity[2]))
        if abs(rise) <= UPRIGHT:
            return None
        return (first, second) if rise > 0 else (second, first)


class Cluster(NamedTuple):
    """Bodies that share their loads, and the one body, or the table, that they rest on.

    Any other body that a joint names is taken to be fixed, as the base is.
    """

    base: int
    members: list[int]
    joints: list[Joint]


def leaders_of(bodies: Sequence[Body]) -> list[int]:
    """For each piece, and lastly the table: the first piece of its group, or `TABLE` if fixed."""
    firsts: dict[str | None, int] = {b.group: TABLE for b in bodies if b.fixed}
    leaders = [
        (TABLE if body.fixed else i) if body.group is None else firsts.setdefault(body.group, i)
        for i, body in enumerate(bodies)
    ]
    return [*leaders, TABLE]


def joints_of(
    bodies: Sequence[Body],
    contacts: Iterable[Contact],
    leaders: Sequence[int],
    settings: PhysicsSettings,
) -> list[Joint]:
    """The contacts between different rigid bodies, each with its friction."""
    between, on_table, joints = settings.friction.between, settings.friction.on_table, []
    for contact in contacts:
        first, second, normal, points = contact
        if leaders[first] != leaders[second]:
            upper = bodies[second]
            friction = on_table(upper) if first == TABLE else between(bodies[first], upper)
            joint = Joint(leaders[first], leaders[second], normal, points, friction, contact)
            is_steep = 0 < abs(normal[2]) < NEARLY_VERTICAL_SINE
            if is_steep and is_as_good_as_vertical(bodies[first], upper, normal):
                joint = joint._replace(is_all_but_upright=True)
            joints.append(joint)
    if settings.in_plane_xz:
        return [_in_plane(j, bodies) for j in joints if math.hypot(*j.normal[::2]) > _ALONG_Y]
    return joints


def _in_plane(joint: Joint, bodies: Sequence[Body]) -> Joint:
    """The joint seen along y, and drawn out to both sides of y = 0, so that nothing tips there."""
    x, z = (part / math.hypot(*joint.normal[::2]) for part in joint.normal[::2])
    along = sorted(joint.points, key=lambda point: point[0] * z - point[2] * x)
    (x0, _, z0), (x1, _, z1) = along[0], along[-1]
    y = bodies[joint.contact.second].radius_mm
    points = ((x0, -y, z0), (x1, -y, z1), (x1, y, z1), (x0, y, z0))
    return joint._replace(normal=(x, 0.0, z), points=tuple(dict.fromkeys(points)))


def clusters_of(joints: Sequence[Joint]) -> list[Cluster]:
    """The clusters, each before the one that its base is in. A floating body is in none."""
    neighbours: dict[int, list[int]] = {TABLE: []}
    for joint in joints:
        neighbours.setdefault(joint.first, []).append(joint.second)
        neighbours.setdefault(joint.second, []).append(joint.first)
    # Hopcroft and Tarjan's search, without recursion.
    order, lowest = {TABLE: 0}, {TABLE: 0}
    path, waiting = [(TABLE, iter(neighbours[TABLE]), 0)], list[int]()
    clusters: list[Cluster] = []
    while True:
        body, others, start = path[-1]
        for other in others:
            if other not in order:
                order[other] = lowest[other] = len(order)
                path.append((other, iter(neighbours[other]), len(waiting)))
                waiting.append(other)
                break
            if order[other] < lowest[body]:
                lowest[body] = order[other]
        else:
            if body == TABLE:
                return _with_joints(clusters, joints, order)
            path.pop()
            base = path[-1][0]
            if lowest[body] >= order[base]:
                clusters.append(Cluster(base, sorted(waiting[start:]), []))
                del waiting[start:]
            else:
                lowest[base] = min(lowest[base], lowest[body])


def _with_joints(
    clusters: list[Cluster], joints: Sequence[Joint], order: dict[int, int]
) -> list[Cluster]:
    home = {member: cluster.joints for cluster in clusters for member in cluster.members}
    for joint in joints:
        first, second = joint.first, joint.second
        if first in order:
            home[first if order[first] > order[second] else second].append(joint)
    return clusters
