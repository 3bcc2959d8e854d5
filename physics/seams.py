"""Lets a body slide over the seam between two flush blocks as it would over one slab.

pybullet sees each pair of bodies alone. A body that slides on one block meets the edge of the next
side-on, and trips: the "ghost collision" of game physics. But a block that lies wholly beneath the
plane on which a body slides cannot be in its way. So the two do not collide until the body has
come over the block, or has left that plane.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from physics.body import Body
from physics.bullet import ContactPoint
from physics.bullet_bodies import BulletBodies
from physics.bullet_units import GRAVITY, TICK_S
from physics.keyframes import PLACE
from physics.shapes import Box
from physics.vectors import Array, Vector, as_vector, dot, rotation_rows, unit

# Lengths are in the world's units, which are centimetres for bricks.
# Two faces are flush if the step between them is under the touching distance, kept within these.
# Loose blocks sink in by about the least, and a step over the most would be taken for chatter.
_LEAST_STEP, _MOST_STEP = 0.005, 0.025
# pybullet finds one point of a sliding hull's contact at a time, so it chatters up to this far.
_CHATTER = 0.05
# A body looks this far ahead for seams, so that a slow one need seldom look.
_LOOK_AHEAD = 0.5
# A body that nears a seam by less in a tick is only trembling.
_TREMBLE = 0.0005
# Two normals within 5 degrees are those of one surface.
_SAME_WAY = math.cos(math.radians(5))
# pybullet rounds each edge off by this much, and remembers a contact on that curve as a wedge. So a
# body must meet a block within half a degree of square, or deeper than the curve, to be over it.
_ROUNDING, _SQUARE = 0.001, math.cos(math.radians(0.5))
# A body whose lean changes by more in a tick is tumbling, not sliding.
_MOST_WOBBLE = math.radians(2)
# In a collapse of more bodies than this, one that drops this far in a tick, more steeply than at 45
# degrees, is taken to be falling. To look ahead for all of those would slow the collapse down.
_MANY_BODIES, _PLUNGE = 12, 0.1


class Seam(NamedTuple):
    """A block ahead of a sliding piece, with a face that is flush with the piece's support."""

    slider: int
    block: int
    up: Vector  # The normal of that face.
    back: Vector  # From the block towards the slider, within the face's plane.


class Seams:
    def __init__(self, made: BulletBodies, bodies: Sequence[Body], touch_mm: float) -> None:
        # The seams at which the slider and the block do not collide just now, by those two.
        self.crossings: dict[tuple[int, int], Seam] = {}
        # The pieces that slide on another or on the table, unless a box slides on a box.
        self.chattering: set[int] = set()
        self._made, self._bodies = made, bodies
        self._flush_mm = min(max(touch_mm, _LEAST_STEP * made.units.mm), _MOST_STEP * made.units.mm)
        self._ahead: dict[int, list[Seam]] = {}
        # The pose from which each piece last looked ahead, and how far it saw.
        self._looked_from, self._seen_mm = np.zeros((len(bodies), 7)), np.zeros(len(bodies))

    def look_ahead(
        self,
        live: set[int],
        poses: Array,
        shifts: Array,
        travel_mm: Array,
        gravity: Vector,
        ticks: int,
    ) -> None:
        """Finds the seams that could be reached in so many ticks. `shifts` are the last tick's."""
        unit_mm = self._made.units.mm
        drift_mm = math.hypot(*gravity) * GRAVITY * (ticks * TICK_S) ** 2 * unit_mm
        gone = poses - self._looked_from
        gone_mm = np.sqrt((gone * gone).dot(PLACE)) + ticks * travel_mm
        due = sorted(live.intersection((self._seen_mm - gone_mm <= drift_mm).nonzero()[0].tolist()))
        if not due:
            return
        self._looked_from[due] = poses[due]
        is_crowded = len(live) > _MANY_BODIES
        for piece in due:
            self._ahead.pop(piece, None)
            self.chattering.discard(piece)
            shift = shifts[piece].tolist()
            is_falling = is_crowded and _is_plunging(shift, _PLUNGE * unit_mm)
            reach_mm = (ticks + 2) * travel_mm[piece] + 2 * drift_mm
            self._seen_mm[piece] = 0.0
            if not (is_falling or _is_tumbling(poses[piece].tolist(), shift)):
                self._find_seams(piece, poses, reach_mm)
            elif is_crowded:
                self._seen_mm[piece] = reach_mm

    def begin_crossings(
        self, live: set[int], poses: Array, shifts: Array, gravity: Vector, ticks: int
    ) -> None:
        """Parts the pairs that would meet at a seam in so many ticks."""
        if not (self._ahead or self.crossings):
            return
        wanted = {
            (seam.slider, seam.block): seam
            for slider in sorted(live.intersection(self._ahead))
            for seam in self._ahead[slider]
            if self._is_about_to_cross(seam, poses, shifts, gravity, ticks)
        }
        for pair in sorted(self.crossings.keys() ^ wanted.keys()):
            self._made.let_collide(*pair, may_collide=pair not in wanted)
        self.crossings = wanted

    def end_crossings(self) -> None:
        """Lets each slider that has come over its block meet it. Call it after every step."""
        for pair, seam in list(self.crossings.items()):
            point = self._made.closest_point(*pair, within=_CHATTER)
            if point and _is_over(point, seam):
                self._made.let_collide(*pair, may_collide=True)
                del self.crossings[pair]

    def _find_seams(self, piece: int, poses: Array, reach_mm: float) -> None:
        made = self._made
        reach = reach_mm / made.units.mm + _LOOK_AHEAD
        self._seen_mm[piece] = reach * made.units.mm
        if not self._are_boxes(piece, piece) and made.bottom(piece) < _CHATTER:
            self.chattering.add(piece)
        others = made.pieces_near(piece, reach)
        if len(others) < 2 and all(self._are_boxes(piece, other) for other in others):
            return
        found = {other: made.closest_point(piece, other, reach) for other in others}
        nearest = {other: point for other, point in found.items() if point}
        touched = [other for other, point in nearest.items() if point.gap < _CHATTER]
        supports = [nearest[other] for other in touched]
        if not all(self._are_boxes(piece, other) for other in touched):
            self.chattering.add(piece)
        if not supports and len(nearest) > 1 and made.bottom(piece) > _CHATTER:
            self._seen_mm[piece] = 0.0  # It may land beside a seam at any moment.
        seams = [
            seam
            for block, edge in nearest.items()
            if (seam := self._seam_at(piece, block, edge, supports, poses))
        ]
        if seams:
            self._ahead[piece] = seams

    def _are_boxes(self, piece: int, other: int) -> bool:
        return all(isinstance(self._bodies[each].shape, Box) for each in (piece, other))

    def _seam_at(
        self,
        slider: int,
        block: int,
        edge: ContactPoint,
        supports: list[ContactPoint],
        poses: Array,
    ) -> Seam | None:
        """The seam, if the block's nearest point is the edge of a face flush with a support."""
        units = self._made.units
        for support in supports:
            height = dot(edge.on_second, support.normal) - dot(support.on_second, support.normal)
            if abs(height) > _CHATTER or abs(dot(edge.normal, support.normal)) > _SAME_WAY:
                continue
            up, offset_mm = _face_towards(self._bodies[block], poses[block], support.normal)
            step_mm = offset_mm - up @ units.to_mm(support.on_second) + self._made.skin * units.mm
            if up @ support.normal > _SAME_WAY and abs(step_mm) < self._flush_mm:
                back = unit(edge.normal - (up @ edge.normal) * up)
                return Seam(slider, block, as_vector(up), as_vector(back))
        return None

    def _is_about_to_cross(
        self, seam: Seam, poses: Array, shifts: Array, gravity: Vector, ticks: int
    ) -> bool:
        made = self._made
        x, y, z = (shifts[seam.block, :3] - shifts[seam.slider, :3]).tolist()
        nearing = dot((x, y, z), seam.back) / made.units.mm
        friction = made.friction_between(seam.slider, seam.block)
        unresisted_g = friction * dot(gravity, seam.up) - dot(gravity, seam.back)
        nearing += max(0.0, unresisted_g) * GRAVITY * TICK_S**2 * ticks
        if nearing < _TREMBLE:
            return False
        point = made.closest_point(seam.slider, seam.block, (ticks + 1) * nearing + _CHATTER)
        if point is None or _is_over(point, seam):
            return False
        up, offset_mm = _face_towards(self._bodies[seam.block], poses[seam.block], seam.up)
        height_mm = _least_along_mm(self._bodies[seam.slider], poses[seam.slider], up) - offset_mm
        return abs(height_mm) < _CHATTER * made.units.mm


def _is_over(nearest: ContactPoint, seam: Seam) -> bool:
    """Whether the slider has come over the block, so that it meets its face and not its edge."""
    return dot(nearest.normal, seam.up) > (_SAME_WAY if nearest.gap < -_ROUNDING else _SQUARE)


def _face_towards(body: Body, pose: Array, direction: Vector) -> tuple[Array, float]:
    """The plane of the face that best faces this way: its normal, and its offset in mm."""
    hull, (rotation, origin_mm) = body.shape.hull, _frame(body, pose)
    face = (hull.normals @ (np.array(direction) @ rotation)).argmax()
    normal = rotation @ hull.normals[face]
    return normal, float(hull.offsets[face] + normal @ origin_mm)


def _least_along_mm(body: Body, pose: Array, direction: Array) -> float:
    """The least offset along a unit direction that any point of the body has."""
    rotation, origin_mm = _frame(body, pose)
    local = direction @ rotation
    return float(body.shape.furthest(-local) @ local + origin_mm @ direction)


def _frame(body: Body, pose: Array) -> tuple[Array, Array]:
    """The rotation and the origin of a body's shape, from its centre of mass and quaternion."""
    rotation = np.array(rotation_rows(pose[3:].tolist()))
    return rotation, pose[:3] - rotation @ body.local_centre_mm


def _is_plunging(shift: list[float], least_drop_mm: float) -> bool:
    x, y, z, *_ = shift
    return -z > max(least_drop_mm, math.hypot(x, y))


def _is_tumbling(pose: list[float], shift: list[float]) -> bool:
    """A quaternion's change times its conjugate is half the turn, about the table's axes."""
    (_, _, _, x, y, z, w), (_, _, _, dx, dy, dz, dw) = pose, shift
    about_x, about_y = dx * w - dw * x + dz * y - dy * z, dy * w - dw * y + dx * z - dz * x
    return 2 * math.hypot(about_x, about_y) > _MOST_WOBBLE
